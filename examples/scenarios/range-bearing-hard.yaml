# A near target, a vague prior and a poor bearing, so that the posterior is a thin arc.
#   ./steelyard compare examples/scenarios/range-bearing-hard.yaml --filters extended,unscented,particle:1000,particle:10000
input: {key: id, time: t}
motion: {type: constant-velocity, axes: [x, y], q: 0.1}
sensors:
  radar: {type: range-bearing, fields: [range, bearing], at: [0, 0], sd: [1, 0.3]}
prior: {mean: [-50, 20, 0, 0], sd: [30, 30, 2, 2]}
filter: {type: unscented}
