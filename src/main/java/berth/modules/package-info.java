/**
 * Real Lmod, asked rather than rewritten; or Environment Modules, as far as it allows.
 *
 * <p>The service uses only {@link berth.modules.SiteEnvironment} and {@link berth.modules.ShellHooks}, which run
 * nothing. All that is reached through {@link berth.modules.Modules} runs module files, and so belongs in the user's
 * own process.
 */
@NullMarked
package berth.modules;

import org.jspecify.annotations.NullMarked;
