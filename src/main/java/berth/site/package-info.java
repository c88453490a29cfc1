/**
 * Reads site files. {@link berth.site.SiteFile} gives a simulated site and {@link berth.site.LocalSettings} this machine;
 * each class named "Tables" or "Keys" reads one part of the format for them.
 */
@NullMarked
package berth.site;

import org.jspecify.annotations.NullMarked;
