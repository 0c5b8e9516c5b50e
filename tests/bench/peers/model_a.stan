// Model A for Stan, with the latent variables integrated out as vela does, on 16 fixed nodes.
functions {
  // The columns of sn: mB less the modulus, x1, c, then the variances and covariances of mB, x1 and c.
  vector population_lpdfs(vector magnitude, data matrix sn, real M, real sd_M, real X1, real sd_X1, real colour,
                          real sd_colour, real tau, real R, real sd_R, real alpha, real beta,
                          data vector nodes, data vector weights) {
    int n = rows(sn);
    real var_X1 = square(sd_X1), var_colour = square(sd_colour), var_R = square(sd_R);
    vector[n] over_x1 = inv(sn[:, 5] + var_X1), off_x1 = sn[:, 2] - X1, m_with_x1 = sn[:, 7] - alpha * var_X1;
    vector[n] c_on_x1 = sn[:, 9] .* over_x1, m_on_x1 = m_with_x1 .* over_x1;
    vector[n] precision = inv(sn[:, 6] + var_colour - c_on_x1 .* sn[:, 9]);
    vector[n] m_with_c = sn[:, 8] + beta * var_colour - c_on_x1 .* m_with_x1, m_on_c = m_with_c .* precision;
    vector[n] excess = sn[:, 3] - colour - c_on_x1 .* off_x1, slope = R - m_on_c;
    vector[n] residual = magnitude - (M - alpha * X1 + beta * colour) - m_on_x1 .* off_x1 - m_on_c .* excess;
    vector[n] spread = sn[:, 4] + (square(sd_M) + square(alpha) * var_X1 + square(beta) * var_colour)
                       - m_on_x1 .* m_with_x1 - m_on_c .* m_with_c;
    vector[n] peak = excess - inv(tau * precision), reach = 7 * inv_sqrt(precision), behind = fmin(peak, 0);
    vector[n] first = fmax(peak - reach, 0), width = peak + hypot(behind, reach) - first;
    vector[n] least = square(behind) .* precision, integral = zeros_vector(n);
    for (j in 1:rows(nodes)) {
      vector[n] E = first + nodes[j] * width, over_sd = inv_sqrt(spread + var_R * square(E));
      integral += weights[j] * over_sd
                  .* exp(0.5 * (least - precision .* square(E - peak) - square((residual - slope .* E) .* over_sd)));
    }
    return log(integral .* width .* sqrt(precision .* over_x1) / tau)
           - 0.5 * (least + precision .* (square(excess) - square(peak)) + over_x1 .* square(off_x1));
  }

  vector colour_below(real limit, vector sd_c, real colour, real tau) {
    vector[rows(sd_c)] score = (limit - colour) ./ sd_c, rate = sd_c / tau;
    return Phi(score) - 0.5 * exp(rate .* (0.5 * rate - score)) .* erfc((rate - score) / sqrt2());
  }
}
data {
  int flow_size, cal_size, host_count;
  matrix[flow_size, 9] flow;
  matrix[cal_size, 9] cal;
  array[cal_size] int host;
  vector[host_count] host_mu;
  matrix[host_count, host_count] host_factor;
  vector[16] nodes, weights;
}
parameters {
  real<lower=50, upper=100> H0;
  real<lower=0, upper=1> f_old;
  real<lower=0, upper=0.5> alpha;
  real<lower=0, upper=6> beta;
  // Old, young and, for the stretch, the calibrators.
  vector<lower=-21, upper=-18>[2] M_B;
  vector<lower=0, upper=0.3>[2] sigma_M_B;
  vector<lower=[-3, 0, -3]', upper=[0, 3, 3]'>[3] X1;
  vector<lower=0, upper=2>[3] sigma_X1;
  vector<lower=-0.3, upper=0.3>[2] c_int;
  vector<lower=0, upper=0.2>[2] sigma_c_int;
  vector<lower=0, upper=0.3>[2] tau;
  vector<lower=0, upper=8>[2] R_B;
  vector<lower=0, upper=2>[2] sigma_R_B;
  vector[host_count] host_score;
}
model {
  array[2] vector[flow_size] each;
  vector[cal_size] sd_c = sqrt(cal[:, 6] + square(sigma_c_int[2]));
  for (k in 1:2)
    each[k] = population_lpdfs(flow[:, 1], flow, M_B[k] - 5 * log10(H0 / 70), sigma_M_B[k], X1[k], sigma_X1[k], c_int[k],
                               sigma_c_int[k], tau[k], R_B[k], sigma_R_B[k], alpha, beta, nodes, weights);
  target += log_sum_exp(each[1] + log(f_old), each[2] + log1m(f_old));
  host_score ~ std_normal();
  target += population_lpdfs(cal[:, 1] - (host_mu + host_factor * host_score)[host], cal, M_B[2], sigma_M_B[2], X1[3],
                             sigma_X1[3], c_int[2], sigma_c_int[2], tau[2], R_B[2], sigma_R_B[2], alpha, beta, nodes, weights);
  target += -log(colour_below(0.15, sd_c, c_int[2], tau[2]) - colour_below(-0.15, sd_c, c_int[2], tau[2]));
}
