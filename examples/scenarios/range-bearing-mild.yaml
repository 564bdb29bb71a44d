# A distant target and a sharp bearing, so that the sensor is almost linear.
#   ./steelyard compare examples/scenarios/range-bearing-mild.yaml --filters extended,unscented,particle:1000,particle:10000
input: {key: id, time: t}
motion: {type: constant-velocity, axes: [x, y], q: 0.1}
sensors:
  radar: {type: range-bearing, fields: [range, bearing], at: [0, 0], sd: [2, 0.02]}
prior: {mean: [-200, 100, 1, -2], sd: [10, 10, 2, 2]}
filter: {type: unscented}
