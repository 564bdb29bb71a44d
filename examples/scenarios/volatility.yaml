# Stochastic volatility. The state sets the size of the noise, so only a particle filter can run it.
#   ./steelyard compare examples/scenarios/volatility.yaml --filters particle:10,particle:100,particle:1000
input: {key: id, time: t}
motion: {type: linear, states: [log_variance], F: 0.9, Q: 0.25}
sensors:
  returns: {type: volatility, fields: [y]}
prior: {mean: 0, variance: 1.3157894737}  # the stationary one: Q / (1 - F^2)
filter: {type: particle}
