# The benchmark's figures as Markdown. Comes after figures.awk and whole.awk.
# SPDX-License-Identifier: LGPL-2.1-or-later

function heading(title, columns,    rule) {
    rule = "| " columns " |"
    gsub(/[^|]+/, "---", rule)
    printf "\n### %s\n\n| %s |\n%s\n", title, columns, rule
}

# The text for every back end, where a percent sign stands for its name.
function per_backend(text,    b, cells, cell) {
    for (b = 1; b <= backends; b++) {
        cell = text
        gsub(/%/, backend[b] == "vulkan" ? "Vulkan" : "OpenCL", cell)
        cells = cells " | " cell
    }
    return cells
}

function with_spread(job, kind, name) {
    if (!rate(job, kind, name))
        return "-"
    return sprintf("%s ±%.0f%%", grouped(rate(job, kind, name)), spread(job " " kind " " name " rate"))
}

function named(job, kind,    name) {
    name = fastest(job, kind)
    return with_spread(job, kind, name) (name == "" || name == "original" ? "" : " `" name "`")
}

function ratio(a, b, format) { return a && b ? sprintf(format, a / b) : "-" }

function or_dash(x, format) { return x ? sprintf(format, x) : "-" }

function rates(    j, b, job) {
    heading("Input frames per second", "Job" per_backend("%") " | Fastest CPU filter | Fastest GPU peer" per_backend("Bus, %"))
    for (j = 1; job = jobs[j]; j++) {
        printf "| %s", job
        for (b = 1; b <= backends; b++)
            printf " | %s", with_spread(job, "twin", backend[b])
        printf " | %s | %s", named(job, "cpu"), named(job, "gpu")
        for (b = 1; b <= backends; b++)
            printf " | %s", with_spread(job, "bus", backend[b])
        print " |"
    }
}

function ratios(    j, b, job, ours) {
    heading("Times the fastest CPU filter, times the fastest GPU peer, and share of the faster bus", "Job" per_backend("%"))
    for (j = 1; job = jobs[j]; j++) {
        printf "| %s", job
        for (b = 1; b <= backends; b++) {
            ours = rate(job, "twin", backend[b])
            printf " | %s, %s, %s", ratio(ours, best_rate(job, "cpu"), "%.1fx"),
                ratio(ours, best_rate(job, "gpu"), "%.1fx"), ratio(100 * ours, best_rate(job, "bus"), "%.0f%%")
        }
        print " |"
    }
}

function costs(    j, b, job) {
    heading("CPU milliseconds per input frame, and peak MiB of memory",
            "Job" per_backend("% CPU") " | Original CPU" per_backend("% resident, pinned, device") " | Original resident")
    for (j = 1; job = jobs[j]; j++) {
        printf "| %s", job
        for (b = 1; b <= backends; b++)
            printf " | %.2f", figure(job, "twin", backend[b], "cpu")
        printf " | %s", or_dash(figure(job, "cpu", "original", "cpu"), "%.2f")
        for (b = 1; b <= backends; b++)
            printf " | %.0f, %.0f, %.0f", figure(job, "twin", backend[b], "resident"),
                figure(job, "twin", backend[b], "pinned"), figure(job, "twin", backend[b], "device")
        printf " | %s |\n", or_dash(figure(job, "cpu", "original", "resident"), "%.0f")
    }
}

function kernels(    j, b, job, shown, peer) {
    for (j = 1; job = jobs[j]; j++) {
        if (!figure(job, "kernels", backend[1], "time"))
            continue
        if (!shown++)
            heading("Microseconds per input frame on the device", "Job" per_backend("% kernels") " | Peer, without transfers")
        printf "| %s", job
        for (b = 1; b <= backends; b++)
            printf " | %.0f", figure(job, "kernels", backend[b], "time")
        peer = fastest(job, "resident")
        printf " | %s |\n", peer == "" ? "-" : sprintf("%.0f `%s`", 1e6 / rate(job, "resident", peer), peer)
    }
}

function hardware(    j, b, job, shown) {
    for (j = 1; job = jobs[j]; j++) {
        if (!contenders[job, "hardware"])
            continue
        if (!shown++)
            heading("Input frames per second, from hardware frames to hardware frames", "Job" per_backend("%") " | Peer")
        printf "| %s", job
        for (b = 1; b <= backends; b++)
            printf " | %s", with_spread(job, "hardware", backend[b])
        printf " | %s |\n", named(job, "resident")
    }
}

function pinned(    j, b, job, api, shown) {
    for (j = 1; job = jobs[j]; j++) {
        if (!contenders[job, "pinned"])
            continue
        if (!shown++)
            heading("From pinned memory: input frames per second, share of the API's bus, and CPU milliseconds", "Job" per_backend("%"))
        printf "| %s", job
        for (b = 1; api = backend[b]; b++)
            printf " | %s, %s, %.2f", with_spread(job, "pinned", api), ratio(100 * rate(job, "pinned", api), rate(job, "bus", api), "%.0f%%"),
                figure(job, "pinned", api, "cpu")
        print " |"
    }
}

function starts(    j, b, job, api, shown) {
    for (j = 1; job = jobs[j]; j++) {
        for (b = 1; api = backend[b]; b++) {
            if (!figure(job, "start", api, "cold"))
                continue
            if (!shown++)
                heading("Milliseconds to the first frame", "Job | API | Cold | Warm | Peer")
            printf "| %s | %s | %.0f | %.0f | %s |\n", job, api, figure(job, "start", api, "cold"), figure(job, "start", api, "warm"),
                start_peer[job, api] ? sprintf("%.0f `%s`", figure(job, "start", api, "peer"), start_peer[job, api]) : "-"
        }
    }
}

function way(job, title, kind,    b) {
    printf "| %s", title
    for (b = 1; b <= backends; b++)
        printf " | %s", with_spread(job, kind, backend[b])
    print " |"
}

function ways(job,    b) {
    heading("Ways to run " job, "Input frames per second" per_backend("%"))
    way(job, "`ffmpeg`", "twin")
    way(job, "`ffmpeg` with `async_depth=1`", "depth-1")
    way(job, "`ffmpeg` with `AVGPU_UPLOAD=transfer`", "transfer")
    way(job, "eight `ffmpeg` processes together", "eight")
    way(job, "an application that allows holding", "library-holding")
    way(job, "an application that does not", "library-plain")
    printf "| uploads beside an earlier frame's kernels"
    for (b = 1; b <= backends; b++)
        printf " | %d%%", figure(job, "overlap", backend[b], "share")
    printf " |\n| peak MiB pinned and on the device, by frames"
    for (b = 1; b <= backends; b++)
        printf " | %s", memory[job, backend[b]]
    print " |"
}

END {
    print machine "."
    if (nb_whole_jobs)
        whole_table()
    if (nb_jobs) {
        rates()
        ratios()
        costs()
        pinned()
        kernels()
        hardware()
        starts()
    }
    for (each = 1; each <= nb_jobs; each++)
        if (contenders[jobs[each], "eight"])
            ways(jobs[each])
    if (failures)
        print "\nFailed to run: " failures "."
}
