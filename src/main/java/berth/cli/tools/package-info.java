/** Stand-ins, on simulated sites, for the tools that centres' guides use. Their layouts are the real tools'. */
@NullMarked
package berth.cli.tools;

import org.jspecify.annotations.NullMarked;
