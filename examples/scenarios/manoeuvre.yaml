# The linear target, but halfway (20, -20) is added to its velocity. The world `manoeuvre` adds it.
#   ./steelyard compare examples/scenarios/manoeuvre.yaml --world manoeuvre:20 --steps 300 --filters kalman,kalman:gate=13.8,mixture,self-tuning,particle:1000
input: {key: id, time: t}
motion: {type: constant-velocity, axes: [x, y], q: 0.1}
sensors:
  fix: {type: direct, fields: [fx, fy], R: [[4, 1], [1, 2]]}
prior: {mean: 0, sd: [10, 10, 2, 2]}
