package berth.device.nvidia;

import berth.device.PrintedValues;
import berth.device.Tool;
import berth.model.Text;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** An element of nvidia-smi's XML. A path is such as "temperature/gpu_temp"; each of its steps is a pattern. */
record Xml(Element element) {
    /** Skips any warning above the document, and loads nothing that the document names. */
    static Xml parse(String output) throws Tool.Failure {
        try {
            var factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
            factory.setFeature("http://xml.org/sax/features/external-general-entities", false);
            factory.setFeature("http://xml.org/sax/features/external-parameter-entities", false);
            DocumentBuilder builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            // Processes name themselves, and nvidia-smi does not make every such name fit for XML.
            String document = output.substring(Math.max(0, output.indexOf('<')))
                    .replaceAll("(?s)<process_name>.*?</process_name>", "");
            return new Xml(
                    builder.parse(new InputSource(new StringReader(document))).getDocumentElement());
        } catch (ParserConfigurationException | SAXException | IOException failure) {
            throw new Tool.Failure("nvidia-smi's XML cannot be read: " + failure.getMessage());
        }
    }

    List<Xml> all(String path) {
        List<Xml> found = List.of(this);
        for (String step : Text.split(path, '/')) {
            Pattern name = Pattern.compile(step);
            found = found.stream().flatMap(parent -> parent.children(name)).toList();
        }
        return found;
    }

    /** The first value on the path that is not missing. */
    Optional<String> text(String path) {
        return all(path).stream()
                .flatMap(found -> PrintedValues.text(found.element.getTextContent()).stream())
                .findFirst();
    }

    Optional<Double> number(String path) {
        return text(path).flatMap(PrintedValues::number);
    }

    Optional<Integer> integer(String path) {
        return number(path).map(Double::intValue);
    }

    boolean says(String path, String value) {
        return text(path).filter(value::equals).isPresent();
    }

    private Stream<Xml> children(Pattern name) {
        return Stream.iterate(element.getFirstChild(), Objects::nonNull, Node::getNextSibling)
                .filter(child -> child instanceof Element
                        && name.matcher(child.getNodeName()).matches())
                .map(child -> new Xml((Element) child));
    }
}
