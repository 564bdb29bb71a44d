# The linear target, but one reading in ten lies 30 standard deviations out. The world `outliers` puts them there.
#   ./steelyard compare examples/scenarios/outliers.yaml --world outliers --steps 300 --filters kalman,kalman:gate=13.8,kalman:contaminated,self-tuning,particle:1000:student-t
input: {key: id, time: t}
motion: {type: constant-velocity, axes: [x, y], q: 0.1}
sensors:
  fix: {type: direct, fields: [fx, fy], R: [[4, 1], [1, 2]]}
prior: {mean: 0, sd: [10, 10, 2, 2]}
