name: run-checks
title: Run the checks
description: Build the project and run its tests; needs no model
steps:
  - id: verify
    title: Build and test
    verify: [build, test]
