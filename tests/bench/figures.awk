# Reads the lines that run records, for tables.awk and chart.awk. A series is named by its job, its
# kind of contender, the contender, and the quantity.
# SPDX-License-Identifier: LGPL-2.1-or-later

function add(series, x,    i) {
    for (i = ++size[series]; i > 1 && sample[series, i - 1] > x; i--)
        sample[series, i] = sample[series, i - 1]
    sample[series, i] = x
}

function median(series,    n) {
    n = size[series]
    return n ? (sample[series, int((n + 1) / 2)] + sample[series, int(n / 2) + 1]) / 2 : 0
}

function figure(job, kind, name, quantity) { return median(job " " kind " " name " " quantity) }

function rate(job, kind, name) { return figure(job, kind, name, "rate") }

# Half the range, in percent of the median.
function spread(series) { return 50 * (sample[series, size[series]] - sample[series, 1]) / median(series) }

function fastest(job, kind,    i, n, names, best) {
    n = split(contenders[job, kind], names)
    for (i = 1; i <= n; i++)
        if (best == "" || rate(job, kind, names[i]) > rate(job, kind, best))
            best = names[i]
    return best
}

function best_rate(job, kind) { return rate(job, kind, fastest(job, kind)) }

function grouped(x,    text) {
    text = sprintf(x < 10 ? "%.1f" : "%.0f", x)
    while (text ~ /^[0-9][0-9][0-9][0-9]/)
        sub(/[0-9][0-9][0-9](,|$)/, ",&", text)
    return text
}

$1 == "host" || $1 == "device" { machine = machine (machine ? "; " : "") substr($0, length($1) + 2) }
$1 == "device" { backend[++backends] = substr($2, 1, 6) }
$1 == "job" { jobs[++nb_jobs] = $2; outputs[$2] = $3 }
$1 == "rate" {
    key = $2 " " $3 " " $4
    per_input = $3 == "bus" ? 1 : outputs[$2]
    if (!size[key " rate"])
        contenders[$2, $3] = contenders[$2, $3] " " $4
    add(key " rate", $5 / per_input)
    add(key " cpu", $6 * per_input)
    add(key " resident", $7 + 0)
    add(key " pinned", $8 / 2 ^ 20)
    add(key " device", $9 / 2 ^ 20)
}
$1 == "kernels" { add($2 " kernels " $3 " time", $4 + 0) }
$1 == "overlap" { add($2 " overlap " $3 " share", $5 + 0) }
$1 == "start" && NF == 5 {
    add($2 " start " $3 " " ($4 ~ /^(cold|warm)$/ ? $4 : "peer"), $5 + 0)
    if ($4 !~ /^(cold|warm)$/)
        start_peer[$2, $3] = $4
}
$1 == "memory" { memory[$2, $3] = memory[$2, $3] sprintf("%s%.0f and %.0f after %s", memory[$2, $3] ? "; " : "", $5 / 2 ^ 20, $6 / 2 ^ 20, grouped($4)) }
$1 == "failed" && !failed[$2, $4]++ { failures = failures (failures ? ", " : "") $4 " (" $3 ") in " $2 }
