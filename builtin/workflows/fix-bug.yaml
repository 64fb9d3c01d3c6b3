name: fix-bug
title: Find and fix a bug
description: Reproduce a bug, fix its cause with a regression test, and prove it with the project's own tests
triggers:
  - fix this bug
  - find and fix the bug where saving crashes
inputs:
  job: { required: true, description: what is wrong }
steps:
  - id: baseline
    title: Check first
    verify: [build, test]
    baseline: true

  - id: reproduce
    title: Reproduce
    needs: [baseline]
    role: error-diagnoser
    tools: [read, search, shell, ask_user]
    prompt: |
      Reproduce this bug, without changing any file:

      {{ inputs.job }}

      The project's checks have just been run; their result is above. If a failing test already shows this bug, that is the reproduction, and you need not run it again. Otherwise find the smallest input that shows it, and run that. Give up only if what you see contradicts the report.

      Report what happens and what should happen. End with one line for each failing test that shows this bug, and for no other:
      REPRODUCES: the test's name as the runner prints it
      Where a check shows it without naming a test, as a failing build does, give that check's command there instead. If no test or check shows it, end with:
      REPRODUCES: none

  - id: locate
    title: Locate
    needs: [reproduce]
    role: error-diagnoser
    prompt: |
      Find the cause of this bug:

      {{ inputs.job }}

      Start with path:line and the fault in one sentence. Then quote the faulty lines, say why they give what was seen, list any other place with the same fault, and name the test file where a regression test belongs.

  - id: fix
    title: Fix
    needs: [reproduce, locate]
    role: implementer
    prompt: |
      Fix this bug at its cause, with the smallest change that is right:

      {{ inputs.job }}

      Unless a failing test already shows the bug, add a regression test that fails without your fix. Leave failures that have nothing to do with this bug as they are. The project's checks run as soon as you finish, so you need not run them.

      Say what you changed, and why that is the cause.

  - id: verify
    title: Build and test
    needs: [fix]
    verify: [build, test]
    optional: true
    proves: |
      {{ inputs.job }}
      {{ steps.reproduce.output }}
    loop: { to: fix, max: 2 }
