# Bash completion for tilemark.
# shellcheck shell=bash

# Offers those of the words that go on from $current. A word may follow a comma, as the next of a list.
_tilemark_offer() {
    local last=${current##*,}
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -P "${current%"$last"}" -W "$1" -- "$last")
}

# Offers folders, and the files that have one of the endings in $1.
_tilemark_offer_files() {
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(
        compgen -d -- "$current"
        for ending in ${1:-""}; do
            compgen -f -X "!*$ending" -- "$current"
        done
    )
}

_tilemark() {
    # The flags of each command. Then, for a command's operands or a flag's value: the words it may be, and the
    # endings of the files it may name.
    local -A flags=() words=() endings=()
    # TABLES

    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} subject=${COMP_WORDS[1]}
    COMPREPLY=()
    # Bash cuts --flag=value into three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if ((COMP_CWORD == 1)) || [[ $subject == help ]]; then
        _tilemark_offer "${!flags[*]} --help --version"
        return
    elif [[ $previous == -* && ${words[$previous]+takes a value} ]]; then
        subject=$previous
    elif [[ $current == -* ]]; then
        _tilemark_offer "${flags[$subject]-} --help"
        return
    fi
    _tilemark_offer "${words[$subject]-}"
    [[ ! ${endings[$subject]+names a file} ]] || _tilemark_offer_files "${endings[$subject]}"
}

complete -F _tilemark tilemark
