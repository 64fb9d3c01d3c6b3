name: dead-code
title: Remove dead code
description: Find definitions that nothing uses, confirm and remove them, and verify against the project's own checks
triggers:
  - find and remove dead code
  - delete the unused functions
  - clean up code that is never called
  - get rid of unused exports in src
  - look for unreferenced code in this repo
  - prune the leftover helpers that nothing uses
inputs:
  job: { description: files or folders to keep to or leave out }
steps:
  - id: find
    title: Find candidates
    tool: find_dead_code
    with: { about: "{{ inputs.job }}" }

  - id: confirm
    title: Confirm
    needs: [find]
    if: steps.find.output.candidates
    optional: true
    tools: [read, search, outline]
    prompt: |
      No code, string or configuration in this project names these definitions:

      {{ steps.find.output.candidates }}

      Read each one, and look for a use that a search for its name would miss: a name put together at run time, reflection, a framework or plug-in convention, a macro, generated code, another platform's build, or users of this project who import it. A comment that asks for it to be kept counts too.

      Give one verdict for each id. Call it dead only if you are sure; otherwise say in one sentence why it stays. What the user asked, which may rule some out: {{ inputs.job }}
    output:
      type: object
      required: [verdicts]
      properties:
        verdicts:
          type: array
          items:
            type: object
            required: [id, dead, reason]
            properties: { id: { type: integer }, dead: { type: boolean }, reason: { type: string } }

  - id: plan
    title: Plan
    needs: [confirm]
    if: steps.confirm.output
    tool: plan_removal
    with: { candidates: "{{ steps.find.output.candidates }}", verdicts: "{{ steps.confirm.output.verdicts }}" }

  - id: baseline
    title: Check first
    needs: [plan]
    if: steps.plan.output.files
    verify: [build, test]
    baseline: true

  - id: remove
    title: Remove
    needs: [baseline]
    if: steps.plan.output.files
    each: steps.plan.output.files
    writes: ["{{ item.path }}"]
    role: refactorer
    tools: [read, edit]
    prompt: |
      Delete dead definitions from one file, with their comments, their prototypes and any import that only they used. Leave all else as it is, even a definition that is now unused, a namesake, or an `#include` in quotes. If findings show that something you deleted is needed or was not listed, put it back as it was. If they concern another file, change nothing.

      In {{ item.path }}: {{ item.remove }}

  - id: verify
    title: Build and test
    needs: [remove]
    if: steps.plan.output.files
    verify: [build, test]
    optional: true
    loop: { to: remove, max: 2 }

  - id: audit
    title: Check what went
    needs: [verify]
    if: steps.plan.output.files
    tool: check_removal
    with:
      removals: "{{ steps.plan.output.removals }}"
      appendix: "{{ steps.plan.output }}\n\n{{ steps.verify.output }}"
    loop: { to: remove, max: 1 }
