# Freezes R's measures of predicted risks. From the project's folder:
#     Rscript tests/reference/performance.R
suppressMessages({
  library(survival); library(prodlim); library(riskRegression); library(pec); library(rms)
})
d <- read.csv("tests/reference/simulated.csv")
times <- c(6, 15.5, 30)
# The tests make the same risks, so only the answers are frozen.
risk <- function(score, t) 1 - exp(-t / 50 * exp(0.7 * score))
scores <- c(score = "score", tied = "tied", stage = "stage")

c_index <- function(timewt) lapply(scores, function(name) {
  fits <- lapply(c(times, Inf), function(t) {
    concordance(Surv(time, event) ~ d[[name]], d, ymax = t, timewt = timewt, reverse = TRUE)
  })
  list(c_index = sapply(fits, coef), se = sqrt(sapply(fits, vcov)))
})
c_difference <- function(timewt) {
  fit <- concordance(Surv(time, event) ~ score + tied, d, ymax = 30, timewt = timewt, reverse = TRUE)
  list(difference = unname(diff(coef(fit))), se = sqrt(sum(vcov(fit) * c(1, -1, -1, 1))))
}
# pec and riskRegression treat tied times in ways of their own, so they also get untied ones.
untied <- transform(d, time = time + seq_along(time) / 1000)
c_competing <- function(data) sapply(times, function(t) {
  fit <- pec::cindex(list(a = cbind(risk(data$tied, 30))), Hist(time, cause) ~ 1, data,
    eval.times = t, cause = 1, cens.model = "marginal", verbose = FALSE
  )
  fit$AppCindex$a
})

brier <- function(data, status) {
  data$status <- data[[status]]
  models <- lapply(c(score = "score", tied = "tied"), function(name) sapply(times, risk, score = data[[name]]))
  fit <- Score(models, Hist(time, status) ~ 1, data, times = times, metrics = "brier", summary = "ipa", cause = 1)$Brier
  ours <- fit$score[model == "score"]
  contrast <- fit$contrasts[model == "tied" & reference == "score"]
  list(
    brier = ours$Brier, se = ours$se, scaled_brier = ours$IPA, null_brier = fit$score[model == "Null model"]$Brier,
    difference = contrast$delta.Brier, difference_se = contrast$se, p_value = contrast$p
  )
}

observed <- function(data, status, t) {
  fit <- summary(survfit(Surv(time, factor(data[[status]], 0:2)) ~ 1, data), times = t)
  if (length(fit$time)) c(fit$pstate[, 2], fit$std.err[, 2]) else c(NA, NA)
}
calibration <- function(t, status) {
  r <- risk(d$tied, t)
  z <- log(-log(1 - r))
  overall <- observed(d, status, t)
  bins <- split(cbind(d, r), cut(r, quantile(r, 0:4 / 4), include.lowest = TRUE))
  groups <- sapply(unname(bins), function(bin) c(nrow(bin), mean(bin$r), observed(bin, status, t)))
  common <- list(
    observed = overall[1], observed_se = overall[2], expected = mean(r),
    groups = list(n = groups[1, ], expected = groups[2, ], observed = groups[3, ], se = groups[4, ])
  )
  if (status == "cause") {
    y <- pseudo(survfit(Surv(time, factor(cause)) ~ 1, d), times = t)[, 2]
    fit <- glm(y ~ z, family = gaussian(make.link("cloglog")), start = c(0, 1), epsilon = 1e-15, maxit = 200)
    gradient <- cbind(1, z) * fit$family$mu.eta(predict(fit))
    bread <- solve(crossprod(gradient))
    sandwich <- bread %*% crossprod(gradient * (y - fitted(fit))) %*% bread
    return(c(common, slope = unname(coef(fit)[2]), slope_se = sqrt(sandwich[2, 2])))
  }
  capped <- data.frame(time = pmin(d$time, t), event = d$event * (d$time <= t), z)
  line <- coxph(Surv(time, event) ~ z, capped, eps = 1e-11)
  capped$bend <- rcspline.eval(z, knots = quantile(z, c(0.1, 0.5, 0.9)))[, 1]
  spline <- coxph(Surv(time, event) ~ z + bend, capped, eps = 1e-11)
  curve <- summary(survfit(spline, capped, conf.type = "log-log"), times = t)
  gap <- abs(1 - c(curve$surv) - r)
  c(common, list(
    slope = unname(coef(line)), slope_se = sqrt(c(vcov(line))),
    ici = mean(gap), e50 = median(gap), e90 = unname(quantile(gap, 0.9)),
    curve = list(predicted = r[1:8], observed = 1 - c(curve$surv)[1:8], low = 1 - c(curve$upper)[1:8], high = 1 - c(curve$lower)[1:8])
  ))
}

thresholds <- 1:12 / 20
net_benefit <- function(status) sapply(thresholds, function(p) {
  positive <- risk(d$tied, 15.5) >= p
  mean(positive) * (observed(d[positive, ], status, 15.5)[1] - p) / (1 - p)
})

statuses <- c(event = "event", cause = "cause")
packages <- c("survival", "riskRegression", "pec", "rms")
jsonlite::write_json(list(
  versions = sapply(packages, function(name) as.character(packageVersion(name)), simplify = FALSE),
  times = times,
  concordance = list(harrell = c_index("n"), uno = c_index("n/G2")),
  concordance_difference = list(harrell = c_difference("n"), uno = c_difference("n/G2")),
  concordance_competing = list(untied = c_competing(untied), tied = c_competing(d)),
  brier = lapply(statuses, brier, data = d),
  brier_untied = lapply(statuses, brier, data = untied),
  calibration = lapply(statuses, function(status) lapply(times[2:3], calibration, status)),
  net_benefit = c(list(thresholds = thresholds), lapply(statuses, net_benefit))
), "tests/reference/performance.json", digits = I(16), auto_unbox = TRUE, na = "null")
