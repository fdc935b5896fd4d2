# Lists the cases that cmocka and pytest skipped, from ctest's log: ctest itself shows only whole
# programs that were skipped.
/^[0-9]+\/[0-9]+ Test: / { test = $3 }
/SKIPPED/ && !/listed below|SKIPPED TEST/ && !seen[test, $0]++ {
    if (!count++)
        print "\nSkipped:"
    print "  " test ": " $0
}
