name: presentation
title: Build a presentation
description: Plan a talk and build it as a PowerPoint file with varied slides and speaker notes, and as Markdown
triggers:
  - build a presentation about this project
  - make me a slide deck on our third quarter results
  - create slides for a ten minute talk on caching
  - turn these notes into a PowerPoint
  - put together a pitch deck for investors
  - prepare a pptx for the board meeting
model: medium
inputs:
  job: { required: true, description: "the subject, the audience, and any files or links to draw on" }
  file: { description: where to save it; by default named after its title }
steps:
  - id: story
    title: Plan the story
    tools: [read, search, web_fetch]
    prompt: |
      Plan this presentation, without writing its slides yet:

      {{ inputs.job }}

      Read the files and links that it names, and this folder's files if it is about this project. Then give:

      - the audience, and the one thing that they should believe or do afterwards;
      - the storyline, as one claim for each slide: 8 to 12, unless a length was asked for;
      - under each claim, the facts, figures and quotations that carry it, each with where it comes from.

      Never make up a figure or a quotation. Mark what is from your general knowledge.

  - id: slides
    title: Write the slides
    needs: [story]
    tools: []
    prompt: |
      Write the slides for the plan above, in the language of this request:

      {{ inputs.job }}

      A slide's title states its claim in up to ten words. Keep the slide itself spare, in plain text with no Markdown. Its `notes` are the two to five sentences that the speaker says. Any slide may have a one-line `subtitle`, and a `source` such as "Source: Annual report 2025".

      Open with a title slide, and close on what the audience should do. Choose each layout for its content, use at least four, and never the same three times running:

      | layout | For | Its keys |
      | --- | --- | --- |
      | title, section | The opening; the start of a part in a long talk | subtitle |
      | bullets | 3 to 5 short points | bullets: [text] |
      | columns | 2 or 3 things side by side | columns: [{heading, bullets}] |
      | steps | A process or timeline of 2 to 5 stages | steps: [{heading, text}] |
      | table | Up to 6 rows and 5 columns of a few words | header: [text], rows: [[text]] |
      | chart | A trend, a ranking or shares | chart: "bar", "line" or "pie", labels: [text], series: [{name, values: [number]}], with the unit in the name |
      | numbers | 1 to 4 striking figures | numbers: [{value, label}], such as "42%" and what it counts |
      | quote | Someone's own words | quote, by |

      A slide shows only the keys of its own layout. Use only figures and quotations that are in the plan. Without any, leave those layouts out.
    output:
      type: object
      required: [title, slides]
      properties:
        title: { type: string }
        slides:
          type: array
          minItems: 1
          items:
            type: object
            required: [layout, title, notes]
            properties:
              layout: { enum: [title, section, bullets, columns, steps, table, chart, numbers, quote] }
              title: { type: string }
              notes: { type: string }

  - id: build
    title: Build the files
    needs: [slides]
    tool: build_slides
    with: { deck: "{{ steps.slides.output }}", file: "{{ inputs.file }}" }
    loop: { to: slides, max: 2 }
