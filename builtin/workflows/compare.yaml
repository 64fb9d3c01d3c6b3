name: compare
title: Compare with competitors
description: Compare a product with its competitors on the same criteria, in a table whose sources are checked
triggers:
  - compare this with its competitors
  - see how Notion stacks up against the competition
  - do a competitive analysis of our product
  - make a comparison table of Postgres, MySQL and SQLite
  - compare the alternatives to Slack on price and features
  - size up the rivals to Figma side by side
inputs:
  job: { required: true, description: "what to compare, with any links to read" }
steps:
  - id: sources
    title: Choose sources
    tool: choose_sources

  - id: field
    title: Pick rivals and criteria
    needs: [sources]
    role: researcher
    tools: [web_search, web_fetch, read]
    prompt: |
      Set up this comparison, without making it yet:

      {{ inputs.job }}

      Name the subjects: all that the user named, and if that is only one, its two or three closest competitors. Search only if you need to find out who they are. Read this folder's README only if the user means their own project; then put what it says on each criterion in that subject's notes. Otherwise the notes hold any links to start from.

      Choose four to six criteria that would decide someone's choice and can be looked up, starting with any that the user named. Name each in a few words.
    output:
      type: object
      required: [subjects, criteria]
      properties:
        subjects:
          type: array
          minItems: 2
          maxItems: 8
          items:
            type: object
            required: [name]
            properties: { name: { type: string }, notes: { type: string } }
        criteria: { type: array, minItems: 1, maxItems: 10, items: { type: string } }

  - id: study
    title: Study each
    needs: [sources, field]
    each: steps.field.output.subjects
    role: researcher
    prompt: |
      For this comparison: {{ inputs.job }}

      Look up one subject on each of these criteria, named exactly so: {{ steps.field.output.criteria }}

      Use its own pages first, and up to two searches. Give each value in at most eight words, with the address of the page and the words there that bear it out. Code holds the value against that quotation, so make it Yes or No, or keep to the quotation's own words, figures and units. Where you find nothing, the value is "Not found", with no address.

      The subject: {{ item }}
    output:
      type: object
      required: [name, facts]
      properties:
        name: { type: string }
        facts:
          type: array
          items:
            type: object
            required: [criterion, value]
            properties:
              criterion: { type: string }
              value: { type: string }
              url: { type: [string, "null"] }
              quote: { type: [string, "null"] }

  - id: table
    title: Lay out the table
    needs: [field, study]
    tool: comparison_table
    with: { criteria: "{{ steps.field.output.criteria }}", findings: "{{ steps.study.output }}" }

  - id: verdict
    title: Weigh them up
    needs: [table]
    tools: []
    prompt: |
      The table above was made for this request:

      {{ inputs.job }}

      In up to 150 words, say which subject suits whom, and which differences matter most. Go by the table alone, and cite with its numbers, such as [2]. A sentence that cites keeps to the words and figures of its cells, so put your own judgement and sums in other sentences. Your words will stand above the table, so repeat neither it nor its sources.

  - id: check
    title: Check citations
    needs: [table, verdict]
    tool: check_citations
    with: { text: "{{ steps.verdict.output }}\n\n{{ steps.table.output }}" }
