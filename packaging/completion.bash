# shellcheck shell=bash
# Completion for shadermend. It reads commands, flags and passes from the program, so it cannot drift.

# _shadermend_offer WORDS [PREFIX]
_shadermend_offer() {
    mapfile -t COMPREPLY < <(compgen -P "${2-}" -W "$1" -- "${current#"${2-}"}")
}

# _shadermend_value FLAG NAME, where NAME is what --help calls the value.
_shadermend_value() {
    case $1:$2 in
    --passes:* | --skip:*)
        _shadermend_offer "safe $("$program" passes | cut -d ' ' -f 1)" "${current%"${current##*,}"}"
        ;;
    *:LEVEL) _shadermend_offer "off error warn info debug" ;;
    *:LANGUAGE) _shadermend_offer "glsl spvasm" ;;
    *:ID) _shadermend_offer "$(command ls ~/.var/app 2>/dev/null | grep -x '[[:alnum:]._-]*')" ;;
    *:FOLDER) compopt -o dirnames 2>/dev/null ;;
    *:FILE | *:PATH | *:OUT) compopt -o default 2>/dev/null ;;
    esac
}

_shadermend() {
    local program=${1/#\~\//$HOME/} current=$2 previous=$3 flags value word

    if [ "$COMP_CWORD" = 1 ]; then
        _shadermend_offer "--help --version $("$program" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')"
        return
    fi
    for ((word = 2; word < COMP_CWORD; word++)); do
        if [ "${COMP_WORDS[word]}" = -- ]; then
            compopt -o default 2>/dev/null
            ((word + 1 < COMP_CWORD)) || mapfile -t COMPREPLY < <(compgen -c -- "$current")
            return
        fi
    done

    # Bash splits --flag=value into three words.
    [ "$previous" != = ] || previous=${COMP_WORDS[COMP_CWORD - 2]}

    # A line for the long and the short form of each flag, with the name of its value if it takes one.
    flags=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -nE '/^Flags:/,/^$/ {
        s/^  (-.), (--[a-z-]+)( [A-Z=]+)? .*/\1\3\n\2\3/p
        s/^  (--[a-z-]+)( [A-Z=]+)? .*/\1\2/p
    }')
    while read -r word value; do
        if [[ $word = "$previous" && $value ]]; then
            _shadermend_value "$word" "$value"
            return
        fi
    done <<<"$flags"
    if [[ $current = -* ]]; then
        _shadermend_offer "$(grep -o '^--[^ ]*' <<<"$flags")"
    else
        compopt -o default 2>/dev/null
    fi
}

complete -F _shadermend shadermend
