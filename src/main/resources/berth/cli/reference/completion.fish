# berth's completion for fish. The build adds the three lists that this function reads, and the options.

# Whether the cursor is in this command, as in: __berth_in berth device dump. What a command runs is "program".
function __berth_in
    set -l path berth
    set -l takes_next false
    for word in (commandline -opc)[2..-1]
        if test $takes_next = true
            set takes_next false
        else if contains -- "$path $word" $__berth_commands
            set path "$path $word"
        else if contains -- "$path $word" $__berth_take_next
            set takes_next true
        else if contains -- $path $__berth_runners; and not string match -qr -- '^-(?!-$).' $word
            set path program
        end
    end
    test $path = "$argv"
end

complete -c berth -f
complete -c berth -n '__berth_in program' -F
