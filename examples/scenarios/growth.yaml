# The growth model. Its sensor reads a square, so the posterior often has two peaks.
#   ./steelyard compare examples/scenarios/growth.yaml --filters extended,unscented,particle:100,particle:1000
input: {key: id, time: k}
motion: {type: growth}
sensors:
  square: {type: growth, fields: [y], sd: 1}
prior: {mean: 0, variance: 5}
filter: {type: particle}
