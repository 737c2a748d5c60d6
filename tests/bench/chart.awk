# The benchmark's rates as an SVG chart, each job scaled to its longest bar. Comes after figures.awk.
# SPDX-License-Identifier: LGPL-2.1-or-later

function bar(label, x, colour, longest,    width) {
    if (!x)
        return
    width = 190 * x / longest
    body = body sprintf("<text x='%d' y='%d' text-anchor='end'>%s</text>", left + 150, y + 10, label) \
        sprintf("<rect x='%d' y='%d' width='%.1f' height='12' fill='%s'/>", left + 156, y, width, colour) \
        sprintf("<text x='%.1f' y='%d'>%s</text>\n", left + 160 + width, y + 10, grouped(x))
    y += 15
}

function larger(a, b) { return a > b ? a : b }

END {
    for (j = 1; job = jobs[j]; j++) {
        left = (j - 1) % 2 * 420
        y = int((j - 1) / 2) * 108 + 40
        most = larger(larger(best_rate(job, "bus"), best_rate(job, "twin")), larger(best_rate(job, "cpu"), best_rate(job, "gpu")))
        body = body sprintf("<text x='%d' y='%d' font-weight='bold'>%s</text>\n", left + 156, y + 10, job)
        y += 16
        bar("the bus", best_rate(job, "bus"), "#cbd2d9", most)
        bar("avgpu, Vulkan", rate(job, "twin", "vulkan"), "#e07a1f", most)
        bar("avgpu, OpenCL", rate(job, "twin", "opencl"), "#f2b179", most)
        bar("CPU: " fastest(job, "cpu"), best_rate(job, "cpu"), "#616e7c", most)
        bar(fastest(job, "gpu"), best_rate(job, "gpu"), "#3e7cb1", most)
    }
    printf "<svg xmlns='http://www.w3.org/2000/svg' width='840' height='%d' font-family='sans-serif' font-size='11'>\n", int((nb_jobs + 1) / 2) * 108 + 40
    print "<rect width='100%' height='100%' fill='white'/>"
    print "<text x='420' y='22' text-anchor='middle' font-size='14'>Input frames per second, from ordinary memory and back</text>"
    print body "</svg>"
}
