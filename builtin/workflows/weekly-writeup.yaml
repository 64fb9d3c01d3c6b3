name: weekly-writeup
title: Write up the week
description: Gather the week's commits and Weft runs, and write them up as a status update
triggers:
  - write my weekly update
  - write up what I did this week
  - summarize last week's work from the git history
  - put together a weekly status report
  - recap the week for my manager
  - make a progress report for the past two weeks
inputs:
  period: { description: '"this week", "last month", "10 days" or 2027-01-04..2027-01-08; by default the last 7 days' }
  author: { description: "me, all, or part of a name or address; by default whom the job names, else me" }
steps:
  - id: facts
    title: Gather the facts
    tool: week_facts
    with: { period: "{{ inputs.period }}", author: "{{ inputs.author }}", job: "{{ inputs.job }}" }

  - id: write
    title: Write it up
    needs: [facts]
    if: steps.facts.output.found
    optional: true
    tools: []
    prompt: |
      Write a status update from these facts, for colleagues who did not follow the work.

      <facts>
      {{ steps.facts.output }}
      </facts>

      <reasons-given-in-commits>
      {{ steps.facts.output.reasons }}
      </reasons-given-in-commits>

      <request>
      {{ inputs.job }}
      </request>

      Open with a heading that names the period, then the most important result in one sentence. Under "Done", group the work by what it achieved, not by day: three to six bullets, the most important first, each saying what changed and why it matters, with up to three commit ids. Fold small fixes into one bullet. Under "Still open", list work that is not on this branch, and runs that failed or wait and that nothing later put right; leave the section out if there are none.

      Use only these facts, and if they say that commits may be missing, say so. Make up no plans, effects or figures, and do not call anything released or deployed unless a fact says so. Write as "I" for one author and "we" for several, but by name of a colleague whom the request asks about. Write in Markdown, in under 250 words, unless the request asks for something else.
