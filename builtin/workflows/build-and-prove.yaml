name: build-and-prove
title: Build it and prove it
description: Build something with tests, run the checks, then run the result and judge its real output against the request
triggers:
  - build it, then prove it works
  - implement this feature and show that it works
  - add a --json flag and verify it end to end
  - build a health endpoint and test it
  - create a command line tool and run it to make sure that it works
  - write a script that does this and demonstrate it running
inputs:
  job: { required: true, description: what to build }
steps:
  - id: baseline
    title: Check first
    verify: [build, test]
    baseline: true

  - id: build
    title: Build
    needs: [baseline]
    role: implementer
    prompt: |
      Build this, with tests that would fail without it:

      {{ inputs.job }}

      Put the tests where the project's test command finds them. Where the project has no tests, set them up in the way that is usual for its language. Leave failures that were there before as they are. The project's checks run as soon as you finish, and then the result is run as a user would run it. If such a run is sent back to you and its command was at fault, not your code, change nothing and give the right command.

      Say what you built, and exactly how a user runs it.

  - id: checks
    title: Build and test
    needs: [build]
    verify: [build, test]
    optional: true
    loop: { to: build, max: 2 }

  - id: plan
    title: Plan the proof
    needs: [build, checks]
    tools: [read, search]
    output:
      type: object
      required: [probes, unrun]
      properties:
        probes:
          type: array
          maxItems: 8
          items:
            type: object
            required: [title, command, exit, shows]
            properties:
              title: { type: string, description: "What it proves, in a few words" }
              command: { type: string, description: A bash script }
              exit: { anyOf: [{ type: integer }, { const: nonzero }] }
              shows:
                {
                  type: array,
                  items: &text { type: string, minLength: 1 },
                  description: Exact text that the output must have,
                }
              lacks: { type: array, items: *text, description: Exact text that it must not have }
              server:
                type: object
                description: Only where the command needs one. It is started and stopped for you
                required: [start, ready]
                properties:
                  start: { type: string, description: Runs it in the foreground }
                  ready: { type: string, description: A command that succeeds once it is listening }
              network: { type: boolean, description: It needs more than loopback }
              timeout: { type: integer, minimum: 1, maximum: 600, description: Seconds; 60 by default }
        unrun:
          type: array
          items: *text
          description: Each thing asked for that no command here can show, and why
    prompt: |
      Plan a proof that this request has been met:

      {{ inputs.job }}

      Give commands that use the result as its user would: run the program, call the library from a short script, or send the server a request. Cover each thing that was asked for, and one bad input. The tests have been run already and are no part of this. Take what the output must show from the request, not from the code.

      The commands will be run for you, in order, in one copy of the project's folder, with what the checks built and the files that git ignores. They have no input and can write only to that copy and ${TMPDIR:-/tmp}, so use relative paths, and point a program that keeps its data elsewhere at one of those. Do not deploy, publish or send anything: list what would need that as unrun.

  - id: run
    title: Run it
    needs: [plan]
    tool: run_proofs
    with: { probes: "{{ steps.plan.output.probes }}" }
    loop: { to: build, max: 2 }

  - id: judge
    title: Look at the result
    needs: [run]
    if: steps.run.output.ran
    role: auditor
    output:
      type: object
      required: [reason, verdict]
      properties:
        reason: { type: string, description: Which output shows what or fails to }
        verdict: { enum: [proved, wrong, unproved] }
    prompt: |
      Above are commands that were really run, with their real output. Judge that output against this request:

      {{ inputs.job }}

      Look at all of it as the person who asked would, not only at the text that was expected. It is "wrong" if it shows a fault or falls short of the request. It is "unproved" if part of the request is shown by no output, or a command would have printed the same without the new code. Otherwise it is "proved".

  - id: proof
    title: Proof
    needs: [judge]
    tool: proof_report
    with:
      built: "{{ steps.build.output }}"
      results: "{{ steps.run.output.results }}"
      unrun: "{{ steps.plan.output.unrun }}"
      judgement: "{{ steps.judge.output }}"
    loop: { to: build, max: 1 }
