# A target in the plane, for which the Kalman filter is exact. How many particles match it?
#   ./steelyard compare examples/scenarios/linear.yaml --filters kalman,particle:100,particle:1000,particle:10000
input: {key: id, time: t}
motion: {type: constant-velocity, axes: [x, y], q: 0.1}
sensors:
  fix: {type: direct, fields: [fx, fy], R: [[4, 1], [1, 2]]}
prior: {mean: 0, sd: [10, 10, 2, 2]}
