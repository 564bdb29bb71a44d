# The linear target, but the filters are told 100 times its true R. The truth is linear.yaml, given as `--world`.
#   ./steelyard compare examples/scenarios/wrong-noise.yaml --world examples/scenarios/linear.yaml --steps 300 --filters kalman,noise-learning,self-tuning,particle:1000
# The ready world `wrong-noise` is the other way round: there the true R is 100 times what the filters are told.
input: {key: id, time: t}
motion: {type: constant-velocity, axes: [x, y], q: 0.1}
sensors:
  fix: {type: direct, fields: [fx, fy], R: [[400, 100], [100, 200]]}
prior: {mean: 0, sd: [10, 10, 2, 2]}
