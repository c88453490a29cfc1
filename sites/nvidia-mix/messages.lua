-- At this centre Lmod calls a module unknown until its parent is loaded. LMOD_SITE_MSG_FILE names this file.
return {
  site = {
    e_Failed_Load_2 = [[The following module(s) are unknown: %{kA}

Another module must be loaded first. To see which, run: module-query %{kB}
]],
  },
}
