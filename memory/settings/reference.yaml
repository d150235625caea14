roots: []                 # more folders of memory, inside the repository
disown: []                # other tools' memory to leave alone, as in [.cursor/rules]

index:                    # how much of an index the host loads
  max-lines: 200
  max-chars: 25000        # in UTF-16 units

stale:                    # days until a lesson is stale, by type; 0 for never
  assumption: 30
  baseline: 90
  project: 90
  gotcha: 180
  reference: 180
  default: 365

lint: {}                  # a severity by rule, as in {stale-date: off, dead-symbol: error}

also: []                  # other Markdown to lint: a glob, or {path: GLOB, max-words: N}

hooks:
  stop-gate: false        # send the agent back once if its task is not verified
  budget: 3000            # tokens for one conversation; refusals and failures may exceed it
  suggest: true           # point out what is worth a lesson, at most twice a conversation

guard:
  warn-at: 0.4            # the risk from which check warns
  block-at: 0.75          # and blocks; 2 for never
  drift-blocks: false     # high drift blocks instead of warning
  loop-warn-at: 2         # failures alike that warn
  loop-block-at: 4        # and block
  max-cycles: 25          # handoffs, idle ones twice, at which resume says stop
  time-limit: 10m         # for each command of task verify
  vocabulary:             # for the guard alone; search and recall do not use it
    areas: {}             # the project's own, as in {billing: [invoice, dunning]}
    synonyms: []          # as in [[tenant, workspace]]
