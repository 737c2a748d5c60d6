# The figures of whole jobs as Markdown. Comes after figures.awk.
# SPDX-License-Identifier: LGPL-2.1-or-later

$1 == "length" { whole_jobs[++nb_whole_jobs] = $2; frames[$2] = $3 }
$1 == "whole" {
    key = $2 " " $3 " " $4
    if (!size[key " seconds"]) {
        if (!way_names[$2, $3])
            decoders[$2] = decoders[$2] " " $3
        way_names[$2, $3] = way_names[$2, $3] " " $4
    }
    add(key " seconds", $5 + 0)
    add(key " cpu", $6 + 0)
    add(key " resident", $7 + 0)
}

# The quickest of the ways whose names match, or do not, a pattern.
function quickest(job, decoder, pattern, matches,    i, n, names, best) {
    n = split(way_names[job, decoder], names)
    for (i = 1; i <= n; i++) {
        if ((names[i] ~ pattern) != matches)
            continue
        if (best == "" || figure(job, decoder, names[i], "seconds") < figure(job, decoder, best, "seconds"))
            best = names[i]
    }
    return best
}

function cost(job, decoder, way) {
    if (!size[job " " decoder " " way " seconds"])
        return "-"
    return sprintf("%.2f (%s, %s)", figure(job, decoder, way, "seconds"), grouped(figure(job, decoder, way, "cpu")),
        grouped(figure(job, decoder, way, "resident")))
}

function whole_row(job, decoder,    b, peer, twins) {
    peer = quickest(job, decoder, "^(floor|cpu|all|auto|twins-.*)$", 0)
    twins = figure(job, decoder, quickest(job, decoder, "^twins-", 1), "seconds")
    printf "| %s | %s | %s | %s | %s", job, frames[job], decoder, cost(job, decoder, "floor"), cost(job, decoder, "cpu")
    for (b = 1; b <= backends; b++)
        printf " | %s", cost(job, decoder, "twins-" backend[b])
    printf " | %s | %s", cost(job, decoder, "all"), cost(job, decoder, "auto")
    printf " | %s%s", cost(job, decoder, peer), peer == "" ? "" : " `" peer "`"
    printf " | %s |\n", ratio(100 * figure(job, decoder, "floor", "seconds"), twins, "%.0f%%")
}

function whole_table(    j, d, n, names) {
    heading("Whole jobs: seconds from start to end (CPU seconds, peak MiB)",
        "Job | Frames | Decoder | Floor | CPU filters" per_backend("Twins, %") " | `all` | `auto` | Fastest peer | Twins' share of the floor's speed")
    for (j = 1; j <= nb_whole_jobs; j++) {
        n = split(decoders[whole_jobs[j]], names)
        for (d = 1; d <= n; d++)
            whole_row(whole_jobs[j], names[d])
    }
}
