# Reads a trace of so many input frames. Prints the kernels' microseconds per frame, and the
# percentage of uploads that run beside an earlier frame's kernels. If picture names a file, draws
# a few frames from the middle there.
# usage: awk -f trace.awk -v frames=N -v picture=FILE TRACE
# SPDX-License-Identifier: LGPL-2.1-or-later

function value(key,    text) {
    text = $0
    sub(".*\"" key "\":\"?", "", text)
    sub(/[",}].*/, "", text)
    return text
}

function is_kernel(i) { return name[i] !~ /^(host copy|upload|download)$/ }

function draw(from, span,    i, t, rows, row, left, right, x, colours, shades) {
    split("#9aa5b1 #616e7c #3e7cb1 #81a4cd #e07a1f #f2b179 #2a9d6f #8fd0b5", colours)
    for (t = 1; t <= last_track; t++)
        if (t in track_name)
            row[t] = ++rows
    printf "<svg xmlns='http://www.w3.org/2000/svg' width='860' height='%d' font-family='sans-serif' font-size='12'>\n", 28 * rows + 44 >picture
    print "<rect width='100%' height='100%' fill='white'/>" >picture
    for (t = 1; t <= last_track; t++)
        if (t in row)
            printf "<text x='92' y='%d' text-anchor='end'>%s</text>\n", 28 * row[t] - 3, track_name[t] >picture
    for (i = 1; i <= count; i++) {
        left = start[i] > from ? start[i] - from : 0
        right = end[i] < from + span ? end[i] - from : span
        shades = is_kernel(i) ? 5 : name[i] == "upload" ? 3 : name[i] == "download" ? 7 : 1
        if (left < right)
            printf "<rect x='%.1f' y='%d' width='%.1f' height='20' fill='%s'/>\n", 100 + 740 * left / span,
                28 * row[track[i]] - 17, 740 * (right - left) / span, colours[shades + number[i] % 2] >picture
    }
    for (i = 0; i <= 4; i++)
        printf "<text x='%d' y='%d' text-anchor='%s'>%.2f ms</text>\n", 100 + 185 * i, 28 * rows + 28,
            i == 4 ? "end" : i ? "middle" : "start", span * i / 4000 >picture
    print "</svg>" >picture
}

/^\{"ph":"X"/ {
    name[++count] = value("name")
    track[count] = value("tid") + 0
    number[count] = value("number") + 0
    end[count] = (start[count] = value("ts") + 0) + value("dur")
    track_name[track[count]] = name[count]
    last_track = track[count] > last_track ? track[count] : last_track
    if (name[count] == "upload")
        upload[++uploads] = count
    else if (is_kernel(count))
        kernel[++kernels] = count
}

END {
    for (k = 1; k <= kernels; k++)
        busy += end[kernel[k]] - start[kernel[k]]
    # A kernel that runs during an upload cannot be waiting for it, so it is an earlier frame's.
    for (u = k = 1; u <= uploads; u++) {
        while (k <= kernels && end[kernel[k]] <= start[upload[u]])
            k++
        beside += k <= kernels && start[kernel[k]] < end[upload[u]]
    }
    printf "%.1f %.0f\n", busy / frames, 100 * beside / uploads
    if (picture != "")
        draw(start[upload[int(uploads * 0.75)]], start[upload[int(uploads * 0.75) + 8]] - start[upload[int(uploads * 0.75)]])
}
