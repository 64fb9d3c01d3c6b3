name: review-and-ship
title: Review and ship
description: Review a change and run the checks, then commit, push and open a pull request, each with your approval
triggers:
  - review and ship what I changed
  - ship my changes
  - commit and push my changes and open a pull request
  - open a PR for this branch
  - check my work and then make a pull request
  - get these changes reviewed and pushed
  - send this branch up for review
inputs:
  job: { description: "what the change is for, and any branch that it is to go into" }
steps:
  - id: ready
    title: Find the change
    tool: ship_ready
    with: { job: "{{ inputs.job }}" }

  - id: review
    title: Review
    needs: [ready]
    if: steps.ready.output.shipment
    workflow: review
    with: { job: "{{ inputs.job }}", since: "{{ steps.ready.output.since }}" }

  - id: checks
    title: Build, test and lint
    needs: [ready]
    if: steps.ready.output.shipment
    verify: [build, test, lint]
    optional: true

  - id: alone
    title: Check the commit alone
    needs: [checks]
    if: steps.ready.output.shipment
    tool: ship_check_alone
    with:
      checks: checks
      shipment: "{{ steps.ready.output.shipment }}"
      since: "{{ steps.ready.output.since }}"

  - id: weigh
    title: Decide
    needs: [review, checks, alone]
    if: steps.ready.output.shipment
    tool: ship_weigh
    with:
      checks: checks
      alone: "{{ steps.alone.output.result }}"
      summary: "{{ steps.review.output.summary }}"
      serious: "{{ steps.review.output.serious }}"
      weakened: "{{ steps.ready.output.weakened }}"

  - id: describe
    title: Describe
    needs: [weigh]
    if: steps.ready.output.shipment
    tools: [read, search]
    output:
      type: object
      required: [subject, body, branch, title, description]
      properties:
        subject: { type: string, pattern: '\S', description: "The commit's subject, at most 72 characters" }
        body: { type: string, description: Why the change was made. It may be empty }
        branch: { type: string, description: A short name for a new branch }
        title: { type: string, pattern: '\S', description: The pull request's title }
        description: { type: string, description: "The pull request's text, in Markdown" }
    prompt: |
      Write a commit message for the uncommitted files, and a pull request for the whole change. Say what changes for the user and why; do not list files. Follow the style of the earlier commits. Claim no tests or reviews: their results are added for you.

      The author's words, if any: {{ inputs.job }}

      {{ steps.ready.output.change }}

      <uncommitted>
      {{ steps.ready.output.uncommitted }}
      </uncommitted>

      <commits_on_this_branch>
      {{ steps.ready.output.commits }}
      </commits_on_this_branch>

      <earlier_commits>
      {{ steps.ready.output.style }}
      </earlier_commits>

      This is the diff, or the first part of a long one. Read the other files where you need them.

      <diff>
      {{ steps.ready.output.excerpt }}
      </diff>

  - id: commit
    title: Commit
    needs: [describe]
    if: steps.ready.output.shipment
    tool: ship_commit
    with:
      shipment: "{{ steps.ready.output.shipment }}"
      branch: "{{ steps.describe.output.branch }}"
      subject: "{{ steps.describe.output.subject }}"
      body: "{{ steps.describe.output.body }}"
    loop: { to: ready, max: 2 }

  - id: push
    title: Push
    needs: [commit]
    if: steps.commit.output.commit
    tool: ship_push
    optional: true
    with:
      branch: "{{ steps.commit.output.branch }}"
      commit: "{{ steps.commit.output.commit }}"
      base: "{{ steps.ready.output.shipment.base }}"

  - id: pull-request
    title: Pull request
    needs: [push]
    if: steps.push.output.pushed
    tool: ship_pull_request
    optional: true
    with:
      branch: "{{ steps.commit.output.branch }}"
      base: "{{ steps.ready.output.shipment.base }}"
      title: "{{ steps.describe.output.title }}"
      body: |-
        {{ steps.describe.output.description }}

        {{ steps.weigh.output }}

  - id: report
    title: Report
    needs: [pull-request]
    if: steps.ready.output.shipment
    tool: ship_report
    with:
      parts:
        - "{{ steps.commit.output }}"
        - "{{ steps.push.output }}"
        - "{{ steps.pull-request.output }}"
        - "{{ steps.review.output }}"
