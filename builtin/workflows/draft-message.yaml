name: draft-message
title: Draft a message
description: Draft an email or a Slack or Discord message, which you send, edit, revise or discard
triggers:
  - draft a message to the team about the outage
  - write an email to my manager asking for Friday off
  - email the client that the release is ready
  - send a Slack message saying the deploy is done
  - post an announcement on Discord
  - let the team know that the build is fixed
  - compose a reply to the customer
inputs:
  job: { required: true, description: who it is for and what it should say }
  to: { description: "the email addresses, with commas between them" }
  channel: { description: the channel to send it through }
steps:
  - id: draft
    title: Draft
    tools: [read, search]
    prompt: |
      Draft this message, for the user to send as their own:

      {{ inputs.job }}

      Put the point or the request first, then only what the reader needs in order to act. Match the language and the tone that the user would use with this reader. Use only facts from the job, the conversation, or files that the job refers to; look at no file otherwise. Make up no date, figure, promise, link or name, and leave no [placeholder]: write around what you do not know, and leave out the signature if you do not know the user's name. Write plain text, not Markdown. A Slack or Discord message is a few lines with no subject, greeting or signature.

      - channel: "email", "slack" or "discord" where the user said or implied which; otherwise empty.
      - to: every recipient exactly as the user wrote it, with commas between: the address, or where they gave none, the person's or chat channel's name. Empty where they named no one. Never make up or look up an address: the user is asked.

      You send nothing. The user sees the draft next.
    output:
      type: object
      required: [subject, body]
      properties:
        channel: { type: string }
        to: { type: string }
        subject: { type: string }
        body: { type: string }

  - id: send
    title: Send
    needs: [draft]
    send:
      draft: "{{ steps.draft.output }}"
      to: "{{ inputs.to }}"
      channel: "{{ inputs.channel }}"
