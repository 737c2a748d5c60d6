# Tests of the manual. Each takes the folder of README.md, which in a packager's tree lies apart
# from the other pages.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154,SC2016  # variables of fate-run.sh and lib.sh; dollars for awk

set +f # fate-run.sh turns patterns off
here=$(cd "$scratch" && pwd) manual=$here/manual

# Lays the manual out as it is installed.
gather() {
    mkdir "$manual" || exit
    cp "$1/README.md" "$1/LICENSE" "$manual" || exit
    cp -R -L "$base/../doc/gpu" "$manual/doc" || exit
}

# at_least COUNT FILE WHAT
at_least() { [ "$(wc -l <"$2")" -ge "$1" ] || fail "found fewer than $1 $3: $(cat "$2")"; }

# Writes each command of a code block that starts one of our three programs into a file of its own.
# A command goes on after a backslash, a pipe or an open quote.
extract_commands() {
    awk -v folder="$here/commands" -v q="'" '
        FNR == 1 { fenced = indented = 0; blank = 1; page = FILENAME; sub(/.*\//, "", page) }
        /^ *```/ { fenced = !fenced; next }
        NF { indented = /^(    |\t)/ && (blank || indented) }
        { blank = !NF }
        blank || !(fenced || indented) { next }
        text == "" { start = FNR; sub(/^[ \t]*(\$ )?/, "") }
        {
            bare = text = text $0 "\n"
            gsub("\"[^\"]*\"|" q "[^" q "]*" q "| #[^\n]*", "", bare)
            if (bare ~ "[\"" q "]" || bare ~ /[\\|&]\n$/)
                next
            gsub(/\\\n/, "", bare)
            if (bare ~ /(^|[|;&(]| do) *([A-Z_]+=[^ ]* +|(env|time|sudo) +)*([^ ]*\/)?(ffmpeg|avgpu|parallel)[ \n]/) {
                file = folder "/" page "-" start
                printf "%s", text >file
                close(file)
            }
            text = ""
        }
        END { exit text != "" }' "$manual/README.md" "$manual"/doc/*.md || fail "a quote is not closed"
}

says() { grep -q -E -e "$1" "$command"; }
is_built() { grep -q "^#define $1 1" config_components.h avgpu_config.h; }

# Prints why a command cannot be run here. Any command that no rule names is run.
excuse() {
    if says ' -hwaccel | -init_hw_device cuda| -c:v [a-z0-9]+_(nvenc|vulkan) '; then
        echo "needs a GPU's codec"
    elif says ' (--sshlogin|--sshloginfile|--slf|-S)[ =]'; then
        echo 'needs another host'
    elif says 'avgpu explain|gpu_filters[ =]all|AVGPU_FILTERS=all|(deinterlace|tonemap)_gpu' && [ "$host_major" -lt 9 ]; then
        echo 'needs FFmpeg 9.0'
    elif says ' -c:v libx264 ' && ! is_built CONFIG_LIBX264_ENCODER; then
        echo 'needs libx264'
    elif says "(=|device )$other" && [ -z "$other_is_built" ]; then
        echo "needs $other"
    elif says program_gpu && [ "$AVGPU_DEVICE" = vulkan ] && ! is_built AVGPU_SHADERC; then
        echo 'needs libshaderc'
    elif says '(^| )parallel ' && ! parallel --version 2>/dev/null | grep -q GNU; then
        echo 'needs GNU parallel'
    fi
}

make_input() {
    name=$1 size=$2
    shift 2
    $target_exec ./ffmpeg -nostdin -v error -f lavfi -i "testsrc2=s=$size:d=0.08" "$@" "$here/inputs/$name" ||
        fail "cannot make $name"
}

# The folder in which each command starts, with the files that the manual names.
make_inputs() {
    mkdir -p "$here/inputs/build" "$here/inputs/opt/avgpu" "$here/inputs/var/cache" "$here/inputs/dev"
    make_input in.ts 1920x1080 -vf setfield=tff -flags +ilme+ildct -c:v mpeg2video
    make_input sd.ts 720x576 -vf setfield=tff -flags +ilme+ildct -c:v mpeg2video
    make_input in.mp4 320x180 -c:v mpeg4
    make_input hdr.mkv 320x180 -c:v mpeg4 -vf setparams=color_trc=smpte2084:color_primaries=bt2020:colorspace=bt2020nc
    make_input logo.png 64x32 -pix_fmt rgba -frames:v 1
    ln -s "$manual/doc" "$here/inputs"
    ln -s "$here/bin" "$here/inputs/build"
    ln -s "$here/bin" "$here/inputs/opt/avgpu"
}

# The programs under test. Each ffmpeg leaves a verbose log, whatever its command line says.
make_programs() {
    for program in ffmpeg avgpu; do
        printf '#!/bin/sh\nFFREPORT=level=40:file=%s.$$ exec %s %s "$@"\n' \
            "$here/run/report" "$target_exec" "$PWD/$program" >"$here/bin/$program"
        chmod +x "$here/bin/$program"
    done
}

run_command() {
    rm -rf "$here/run" && cp -R "$here/inputs" "$here/run"
    # The one change to its text: absolute paths lead into the scratch folder.
    script=$(sed -E 's#(^|[ =>])/([a-z])#\1./\2#g; s#(^| )sudo #\1#' "$command")
    (cd "$here/run" && PATH=$here/bin:$PATH PARALLEL_HOME=$here/run GPUS=1 sh -e -c "$script") \
        </dev/null >"$log" 2>&1 || fail "${command##*/} failed: $(cat "$command" "$log")"

    says ' -(vf|filter_complex|lavfi) ' || return 0
    says _gpu || return 0
    for report in "$here/run"/report.*; do
        expect "$report" '(vulkan|opencl)/.* uploads=.* runs=[1-9]'
    done
}

manual_commands() {
    gather "$1"
    mkdir "$here/commands" "$here/bin"
    case $AVGPU_DEVICE in
    vulkan) other=opencl ;;
    *) other=vulkan ;;
    esac
    other_is_built=$(grep -i "^#define AVGPU_$other 1" avgpu_config.h)
    extract_commands
    make_inputs
    make_programs

    for command in "$here/commands"/*; do
        reason=$(excuse)
        echo "${command##*/}: ${reason:-run}" | tee -a "$here/verdicts"
        [ -z "$reason" ] || continue
        # Some stand on several pages.
        sum=$(sed 's#^[^ ]*bin/##; s/ *#.*//' "$command" | cksum)
        if ! grep -q -s -x "$sum" "$here/sums"; then
            run_command
            echo "$sum" >>"$here/sums"
        fi
    done
    at_least 12 "$here/sums" 'commands to run'
    ! grep -q 'needs GNU parallel' "$here/verdicts" || skip 'no GNU parallel for its recipe'
}

# Prints what stands in backquotes in the tables' columns "Message", as extended regular expressions.
# Numbers, names in quotes and the placeholders stand for anything.
quoted_messages() {
    awk -F '|' '
        !/^\|/ { column = 0; next }
        column { n = split($column, part, "`"); for (i = 2; i < n; i += 2) print part[i]; next }
        { for (i = 2; i < NF; i++) if ($i == " Message ") column = i }' |
        sed -E "s/[][().*+?^\$]/\\\\&/g; s/'[A-Za-z_]+'/'.*'/g; s/[0-9]+|…/.*/g; s/\<(WxH|NxN)\>/.*x.*/g
                s/\<(N|DEVICE|DIR|FILE|FORMAT|KERNEL|KIND|NAME|REASON)\>/.*/g"
}

# Prints the lines of C that have strings, with adjacent strings joined.
strings_of() {
    cat "$@" | awk '
        open && sub(/^ *"/, "") { $0 = open $0; open = "" }
        open { print open; open = "" }
        /"$/ { open = substr($0, 1, length($0) - 1); next }
        /"/'
}

manual_messages() {
    gather "$1"
    tree=$base/..
    strings_of "$tree"/libav*/gpu/*.c "$tree"/libav*/gpu/*/*.c "$tree"/libavfilter/vf_*_gpu.c \
        "$tree"/tools/gpu/*.c "$tree/libavutil/opt.c" "$tree/libavfilter/graphparser.c" >"$here/strings"
    # A packager's tree lacks the scripts that the last section is about.
    if [ -f "$1/configure" ]; then
        grep -h -s 'die ' "$1/configure" "$1"/ffbuild/* >>"$here/strings"
        cat "$manual/doc/troubleshooting.md"
    else
        sed '/^## Building$/,$d' "$manual/doc/troubleshooting.md"
    fi | cat - "$manual/doc/limits.md" | quoted_messages >"$here/messages"

    at_least 50 "$here/messages" messages
    while IFS= read -r message; do
        grep -q -E -e "$message" "$here/strings" || echo "$message"
    done <"$here/messages" >"$log"
    [ ! -s "$log" ] || fail "The source has no such message: $(cat "$log")"
}

without_code() { sed '/^ *```/,/^ *```/d' "$1"; }

# Prints the names that GitHub gives to a page's headings.
link_targets_of() {
    without_code "$1" | sed -n 's/^##* //p' | tr '[:upper:] ' '[:lower:]-' | tr -c -d 'a-z0-9_\n-'
}

manual_links() {
    gather "$1"
    cd "$manual" || return
    for page in README.md doc/*.md; do
        without_code "$page" | sed 's/`[^`]*`//g' | grep -o '\]([^):]*)' | sed "s|^..|$page |; s/)\$//"
    done >"$here/links"

    at_least 60 "$here/links" links
    while read -r page link; do
        case $link in '#'*) file=$page ;; *) file=$(dirname "$page")/${link%%#*} ;; esac
        case $link in
        *'#'*) link_targets_of "$file" | grep -q -x -F -e "${link#*#}" ;;
        *) [ -e "$file" ] ;;
        esac || echo "$page: $link"
    done <"$here/links" >"$here/broken"
    [ ! -s "$here/broken" ] || fail "These links lead nowhere: $(cat "$here/broken")"
}
