package berth.json;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads the value of one type at which a parser stands, and leaves the parser at its last token. */
interface ValueReader {
    Map<Class<?>, ValueReader> KNOWN = new ConcurrentHashMap<>();

    Object read(JsonParser in);

    static ValueReader of(Type type) {
        return type instanceof ParameterizedType generic
                ? ofContainer(generic.getRawType(), generic.getActualTypeArguments())
                : KNOWN.computeIfAbsent((Class<?>) type, ValueReader::ofClass);
    }

    static void require(JsonParser in, JsonToken token) {
        if (in.currentToken() != token) {
            throw new IllegalArgumentException("expected " + token + ", not " + in.currentToken());
        }
    }

    private static ValueReader ofClass(Class<?> type) {
        if (type == String.class) {
            return ValueReader::text;
        } else if (type == boolean.class || type == Boolean.class) {
            return JsonParser::getBooleanValue;
        } else if (type == int.class || type == Integer.class) {
            return JsonParser::getIntValue;
        } else if (type == long.class || type == Long.class) {
            return JsonParser::getLongValue;
        } else if (type == double.class || type == Double.class) {
            return JsonParser::getDoubleValue;
        } else if (type == Instant.class) {
            return in -> Instant.parse(text(in));
        } else if (type == Duration.class) {
            return in -> Duration.parse(text(in));
        } else if (type.isEnum()) {
            Function<String, ?> constant = byName(type.getEnumConstants(), Object::toString);
            return in -> constant.apply(text(in));
        } else if (type.isRecord()) {
            return new RecordReader(Shape.of(type));
        } else if (type.isSealed()) {
            return ofSealed(byName(type.getPermittedSubclasses(), Class::getSimpleName));
        }
        throw new IllegalArgumentException("no JSON form for " + type);
    }

    private static ValueReader ofSealed(Function<String, Class<?>> kinds) {
        return in -> {
            require(in, JsonToken.START_OBJECT);
            if (!Shape.KIND.equals(in.nextName())) {
                throw new IllegalArgumentException("expected " + Shape.KIND + " first");
            }
            in.nextToken();
            return ((RecordReader) of(kinds.apply(text(in)))).readFields(in);
        };
    }

    private static ValueReader ofContainer(Type container, Type[] parameters) {
        ValueReader items = of(parameters[parameters.length - 1]);
        if (container == Map.class) {
            return ofMap(keysOf((Class<?>) parameters[0]), items);
        }
        Supplier<Collection<Object>> empty = container == Set.class ? LinkedHashSet::new : ArrayList::new;
        return in -> {
            require(in, JsonToken.START_ARRAY);
            Collection<Object> all = empty.get();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                all.add(items.read(in));
            }
            return all;
        };
    }

    private static ValueReader ofMap(Function<String, ?> keys, ValueReader values) {
        return in -> {
            require(in, JsonToken.START_OBJECT);
            var all = new LinkedHashMap<Object, Object>();
            for (String name = in.nextName(); name != null; name = in.nextName()) {
                in.nextToken();
                all.put(keys.apply(name), values.read(in));
            }
            return all;
        };
    }

    private static Function<String, ?> keysOf(Class<?> type) {
        if (type.isEnum()) {
            return byName(type.getEnumConstants(), Object::toString);
        } else if (type.isRecord()) {
            return number -> Shape.of(type).construct(Long.valueOf(number));
        }
        return type == String.class ? name -> name : type == Integer.class ? Integer::valueOf : Long::valueOf;
    }

    private static <T> Function<String, T> byName(T[] choices, Function<T, String> nameOf) {
        var named = new HashMap<String, T>();
        for (T choice : choices) {
            named.put(nameOf.apply(choice), choice);
        }
        return name -> {
            T choice = named.get(name);
            if (choice == null) {
                throw new IllegalArgumentException(name + " is not one of " + named.keySet());
            }
            return choice;
        };
    }

    private static String text(JsonParser in) {
        require(in, JsonToken.VALUE_STRING);
        return in.getString();
    }
}
