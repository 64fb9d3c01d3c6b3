name: write-tests
title: Write tests
description: Find untested code, write tests for it in the project's own style, and prove that they ran
triggers:
  - write tests for this module
  - add unit tests for the parser
  - improve the test coverage
  - cover the untested code with tests
  - this file has no tests, add some
  - create a test suite for the existing code
inputs:
  job: { description: what to test }
steps:
  - id: baseline
    title: Check first
    verify: [build, test]
    baseline: true

  - id: gaps
    title: Find untested code
    tool: find_untested
    with: { about: "{{ inputs.job }}" }

  - id: write
    title: Write tests
    needs: [baseline, gaps]
    role: test-writer
    tools: [read, search, outline, edit, write, shell]
    prompt: |
      Write tests for existing code. What the user asked, if anything: {{ inputs.job }}

      Where that names what to test, keep to it. Otherwise take the first few functions above that hold real logic, passing over any that tests already reach through a caller. Read each one and its callers first. Follow the conventions above, and put the tests where the project's test command finds them: code will check that each one ran. With no tests yet, use the language's standard runner.

      Do not change the code under test, and do not remove or skip a test. If a right test fails because the code is wrong, leave that test out, and start your answer with the bug: path:line, the input, what came and what should have.

      End by saying in a few lines which behaviours are now covered and which are not.

  - id: verify
    title: Run them
    needs: [write]
    verify: [build, test]
    optional: true
    loop: { to: write, max: 2 }

  - id: ran
    title: Check that they ran
    needs: [verify]
    tool: check_new_tests
    with: { before: "{{ steps.gaps.output.before }}", summary: "{{ steps.write.output }}", onlyTests: true }
    loop: { to: write, max: 1 }
