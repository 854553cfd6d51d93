# Freezes R's answers for Cox models in cox.json. Run from the project's root.
suppressMessages({
  library(survival)
  library(rms)
})
tight <- coxph.control(eps = 1e-12, toler.chol = 1e-13, iter.max = 100)
pbc <- read.csv("data/pbc.csv", stringsAsFactors = TRUE)
pbc <- transform(pbc, event = died, stage = relevel(factor(stage), "2"))
gbsg2 <- transform(read.csv("data/gbsg2.csv", stringsAsFactors = TRUE), grade = factor(grade))
gbsg2$months <- ceiling(gbsg2$days / 30) # many ties
plain <- function(table) unname(as.matrix(table))

four_resamples <- function(design, formula, data) {
  set.seed(1)
  validated <- validate(design, B = 4)
  set.seed(1)
  resamples <- t(replicate(4, sample(nrow(data), replace = TRUE)))
  # validate() stops its fits early. This is the same optimism from fits that converge.
  optimism <- rowMeans(apply(resamples, 1, function(rows) {
    refit <- coxph(formula, data[rows, ], control = tight, model = TRUE)
    predictor <- predict(refit, data)
    on_original <- coxph(data$y ~ predictor, control = tight)
    c_indexes <- c(refit$concordance["concordance"], on_original$concordance["concordance"])
    unname(c(-diff(c_indexes), 1 - coef(on_original)))
  }))

  list(
    resamples = resamples - 1,
    optimism = optimism,
    validate = plain(unclass(validated)[c("Dxy", "Slope"), c(1, 4)])
  )
}

one_model <- function(data, time, terms, times, validate = FALSE) {
  data$y <- Surv(data[[time]], data$event)
  formula <- reformulate(terms, "y")
  fit <- coxph(formula, data, control = tight, model = TRUE)
  alone <- lapply(terms, function(term) {
    coef(summary(coxph(reformulate(term, "y"), data, control = tight)))[, c(1, 3, 5), drop = FALSE]
  })
  curves <- summary(survfit(fit, newdata = data[1:5, ]), times = times)

  # The axes end where the data do; by default rms rounds them outwards.
  options(datadist = datadist(data[terms]))
  design <- cph(formula, data, x = TRUE, y = TRUE, surv = TRUE, eps = 1e-8, iter.max = 100)
  ends <- lapply(Filter(is.numeric, data[terms]), range)
  axes <- do.call(nomogram, c(list(design), ends))[terms]

  list(
    coefficient = unname(coef(fit)),
    covariance = plain(vcov(fit)),
    p_value = unname(coef(summary(fit))[, 5]),
    limits_90 = plain(summary(fit, conf.int = 0.9)$conf.int[, 3:4]),
    log_likelihood = fit$loglik[2],
    univariate = plain(do.call(rbind, alone)),
    predictor = unname(predict(fit, reference = "sample")[1:5]),
    times = times,
    survival = plain(curves$surv),
    hazard_se = plain(curves$std.err / curves$surv),
    zph = plain(cox.zph(fit)$table),
    points = lapply(axes, function(axis) list(at = axis[[1]], points = unname(axis$points))),
    bootstrap = if (validate) four_resamples(design, formula, data)
  )
}

# Strong effects in small groups, where an unguarded Newton step overshoots.
cutoffs <- head(sort(unique(pbc$mayo_score)), -1)
by_cutoff <- t(sapply(cutoffs, function(cutoff) {
  tryCatch(
    coef(summary(coxph(Surv(days, died) ~ I(mayo_score > cutoff), pbc, control = tight)))[c(1, 3)],
    warning = function(infinite) c(NA, NA)
  )
}))
by_cutoff[is.na(by_cutoff[, 1]), ] <- NA

answers <- list(
  versions = lapply(c(survival = "survival", rms = "rms"), function(p) format(packageVersion(p))),
  pbc = one_model(pbc, "days", c("age", "sex", "bilirubin", "albumin", "stage"), c(365, 1095, 1825)),
  gbsg2 = one_model(gbsg2, "months", c("age", "hormone_therapy", "grade", "nodes"), c(12, 36, 60), TRUE),
  cutoffs = list(cutoff = cutoffs, coefficient = by_cutoff[, 1], se = by_cutoff[, 2])
)
jsonlite::write_json(answers, "tests/reference/cox.json", digits = NA, auto_unbox = TRUE, na = "null")
