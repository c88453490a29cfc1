# Defines `module` and `ml` in fish, which looks for this file under each folder of XDG_DATA_DIRS.
if test -r "$LMOD_PKG/init/fish"
    source "$LMOD_PKG/init/fish"
else
    function module
        sh -c '. "$BERTH_HOOKS/modules.sh"; module'
    end
    function ml
        module
    end
end
