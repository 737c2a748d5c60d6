# Judges a run of FFmpeg's own tests. It reads their names, in the folder in which they ran.
# The variable out is the folder with the totals.
# SPDX-License-Identifier: LGPL-2.1-or-later

function complain(text) {
    print "FAILED  " text
    complaints++
}

# Counts a test by the totals of all its programs.
function count_totals(test,    file, line, reached, ran_kernels, used_host) {
    file = out "/totals/" test
    while ((getline line <file) > 0) {
        reached = 1
        if (line ~ / runs=[1-9]/)
            ran_kernels = 1
        if (line !~ / host=0( |$)/)
            used_host = 1
    }
    close(file)
    nb_reached += reached
    nb_with_kernels += ran_kernels
    nb_without_host += reached && !used_host
}

# A report is "name:status:difference:messages".
{
    name = substr($0, length("fate-") + 1)
    file = "tests/data/fate/" name ".rep"
    has_report = (getline report <file) > 0
    close(file)
    split(report, field, ":")
    count_totals($0)

    if (!has_report)
        complain($0 " did not run")
    else if (field[2] != "0")
        complain($0)
    else
        nb_passed++
}

END {
    printf "%d tests, %d passed. ", NR, nb_passed
    printf "%d reached a twin; of those, %d ran kernels and %d had host=0.\n", nb_reached,
        nb_with_kernels, nb_without_host
    if (nb_with_kernels < NR / 5)
        complain("under a fifth of the tests ran a kernel")
    if (!is_sample && nb_without_host < 0.85 * nb_reached)
        complain("under 85% of the tests that reach a twin have host=0")
    exit complaints > 0
}
