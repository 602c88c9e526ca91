# Bash completion for driftrig. The words come from the binary's own --help and `list`.
# shellcheck shell=bash

# _driftrig_listed HEADING: the first word of each entry under that heading of a help text.
_driftrig_listed() {
    sed -n "/^$1/,/^\$/s/^  \(-[a-z], \)\{0,1\}\([a-z-][a-z-]*\).*/\2/p"
}

_driftrig() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]} help words=
    COMPREPLY=()
    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        words="$("$program" --help | _driftrig_listed Commands) --help --version"
    else
        help=$("$program" help "$command" 2>/dev/null) || return 0
        if [[ $previous == -* && $help =~ \ "$previous",?\ (--[a-z-]+\ )?[A-Z] ]]; then
            return 0 # an option's value; the shell offers files
        elif [[ $word == -* ]]; then
            words=$(_driftrig_listed Options <<<"$help")
        else
            case $command in
            run | new | workshop) words=$("$program" list | cut -d ' ' -f 1) ;;
            console) words=$(_driftrig_listed Verbs <<<"$help") ;;
            fault) words=$(_driftrig_listed Kinds <<<"$help") ;;
            esac
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _driftrig driftrig
