# A GitLab job, to include. See docs/code-review.md.
spec:
  inputs:
    source:
      description: The Git URL that pip installs leaklint from. The package on PyPI is another project.
    args:
      description: Paths and options, separated by spaces.
      default: ""
    stage:
      default: test
    image:
      default: python:3.13
---
leaklint:
  stage: $[[ inputs.stage ]]
  image: $[[ inputs.image ]]
  needs: []
  inherit:
    default: [tags]
  variables:
    LEAKLINT_SOURCE: $[[ inputs.source ]]
    LEAKLINT_ARGS: $[[ inputs.args ]]
  before_script:
    - pip install --quiet "$LEAKLINT_SOURCE"
  script:
    - set -f
    - leaklint --exit-zero --output-format gitlab -o leaklint-quality.json $LEAKLINT_ARGS
    - leaklint $LEAKLINT_ARGS
  artifacts:
    when: always
    reports:
      codequality: leaklint-quality.json
