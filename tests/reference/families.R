# R's answers for weights, groups, bases and the other families.
# Needs r-cran-{mass,sandwich,lmtest,glmnet,jsonlite}. From the root: Rscript tests/reference/families.R
library(MASS)
library(splines)
source("tests/reference/read.R")
tight <- glm.control(epsilon = 1e-12, maxit = 200)

# Real data that only the tests use (R's datasets package: GPL-2 or GPL-3).
tumours <- transform(esoph, agegp = as.integer(agegp), alcgp = letters[alcgp], tobgp = LETTERS[tobgp])
tumours <- transform(tumours, size = ncases + ncontrols, share = ncases / (ncases + ncontrols))
write.csv(tumours, "tests/reference/esoph.csv", row.names = FALSE)

case <- function(data, formula, family, weights = NULL, groups = NULL) as.list(environment())
cases <- list(
  case("swiss", "Fertility ~ Education + poly(Catholic, 2) + Examination", "gaussian", "Agriculture"),
  case("swiss", "Fertility ~ ns(Education, 3) + Agriculture + offset(Infant.Mortality)", "gaussian"),
  case("quine", "log(Days + 1) ~ 0 + Age + Eth + Sex", "gaussian"),
  case("quine", "Days ~ Age + Eth + Sex - 1", "poisson"),
  case("quine", "Days ~ Eth * Age + Sex + Lrn", "quasipoisson"),
  case("quine", "Days ~ (Eth + Sex + Age + Lrn)^2", "negbin"),
  case("ozone", "ozone ~ temp_sandburg + bs(humidity, 4) + wind + weekday + visibility", "negbin", "month"),
  case("insurance", "Claims ~ factor(District) + Group + Age + offset(log(Holders))", "poisson", "District"),
  case("insurance", "Claims ~ factor(District) + Group + Age + offset(log(Holders))", "quasipoisson"),
  case("esoph", "cbind(ncases, ncontrols) ~ poly(agegp, 2) + alcgp * tobgp", "binomial"),
  case("esoph", "cbind(ncases, ncontrols) ~ scale(agegp) + alcgp + tobgp", "binomial", "agegp"),
  case("esoph", "share ~ agegp + alcgp + tobgp", "binomial", "size"),
  case("esoph", "cbind(ncases, ncontrols) ~ agegp + alcgp + tobgp", "quasibinomial"),
  case("birthwt", "low ~ age + lwt + factor(race) + smoke + ptl + ht + ui", "binomial"),
  case("ozone", "ozone ~ temp_sandburg + humidity + weekday", "gaussian", "day", "month"),
  case("ozone", "ozone ~ temp_sandburg + humidity + weekday", "poisson", NULL, "month"),
  case("ozone", "ozone ~ temp_sandburg + humidity + wind", "negbin", NULL, "day"),
  case("birthwt", "low ~ lwt + factor(race) + smoke", "binomial", NULL, "age")
)

fit_of <- function(formula, family) {
  eval(switch(family,
    gaussian = bquote(lm(.(formula), d, weights = prior)),
    negbin = bquote(glm.nb(.(formula), d, weights = prior, control = tight)),
    bquote(glm(.(formula), .(family), d, weights = prior, control = tight))
  ), globalenv())
}
without <- function(formula, term) update(formula, paste(". ~ . -", paste(term, collapse = " - ")))
last <- function(table) I(table[[ncol(table)]][-1])

robust <- function(fit, formula, family, groups) {
  covariance <- function(model) sandwich::vcovCL(model, cluster = groups)
  test <- if (family == "gaussian") "F" else "Chisq"
  wald <- function(term) {
    small <- fit_of(without(formula, term), family)
    last(lmtest::waldtest(fit, small, vcov = covariance(fit), test = test))
  }
  table <- lmtest::coeftest(fit, covariance(fit))
  list(
    std_error = table[, 2], p = table[, 4], confint = unname(confint(table)),
    drop1_p = I(unname(sapply(attr(terms(fit), "term.labels"), wald)))
  )
}

classical <- function(fit, formula, family) {
  labels <- attr(terms(fit), "term.labels")
  is_quasi <- startsWith(family, "quasi")
  test <- if (family == "gaussian" || is_quasi) "F" else "Chisq"
  small <- fit_of(without(formula, tail(labels, 1)), family)
  moved <- function(lm_way, mass_way, ...) last((if (family == "negbin") mass_way else lm_way)(..., test = test))
  nested <- anova(small, fit, test = test)
  answers <- list(
    std_error = coef(summary(fit))[, 2], p = coef(summary(fit))[, 4],
    confint = unname(suppressMessages(confint(fit))[!is.na(coef(fit)), ]),
    drop1_p = moved(drop1, dropterm, fit),
    add1_p = moved(add1, addterm, small, formula), anova_p = nested[[ncol(nested)]][2],
    aic = if (!is_quasi) c(AIC(fit), BIC(fit)), theta = fit$theta,
    # This R counts an offset among what the model explains: take it out of the response first.
    r2 = if (is.null(fit$offset)) summary(fit)$r.squared else if (family == "gaussian") {
      summary(lm(model.response(fit$model) - fit$offset ~ model.matrix(fit)))$r.squared
    }
  )
  if (family != "negbin") {  # whose sequential table keeps the largest model's theta
    sequential <- anova(fit, test = test)
    answers$sequential_p <- I(as.numeric(na.omit(sequential[[ncol(sequential)]])))
  }
  if (!attr(terms(fit), "intercept")) return(answers)
  # R's step knows no quasi-likelihood: the QAIC orders models as a penalty of 2 phi does.
  law <- sub("quasi", "", family)
  k <- if (is_quasi) 2 * summary(fit)$dispersion else 2
  null <- fit_of(without(formula, labels), law)
  moves <- function(...) I(as.character(stepAIC(..., k = k, trace = 0)$anova$Step[-1]))
  answers$backward <- moves(fit_of(formula, law))
  answers$both <- moves(null, list(upper = formula), direction = "both")
  if (length(labels) <= 7 && all(attr(terms(fit), "order") == 1)) {
    answers$subsets <- sapply(seq_along(labels), function(size) {
      min(combn(labels, size, function(kept) {
        model <- if (size == length(labels)) fit else fit_of(without(formula, setdiff(labels, kept)), family)
        if (family == "negbin") -model$twologlik else deviance(model)
      }))
    })
  }
  answers
}

run <- function(case) {
  formula <- as.formula(case$formula)
  d <<- na.omit(read(case$data)[unique(c(all.vars(formula), case$weights, case$groups))])
  prior <<- if (!is.null(case$weights)) d[[case$weights]]
  fit <- fit_of(formula, case$family)
  new <- head(d, 4)
  predicted <- if (case$family == "gaussian") predict(fit, new, interval = "confidence") else predict(fit, new)
  found <- if (is.null(case$groups)) classical(fit, formula, case$family) else robust(fit, formula, case$family, d[[case$groups]])
  answers <- c(case, found, list(coef = coef(summary(fit))[, 1], predicted = unname(predicted)))
  answers[!vapply(answers, is.null, TRUE)]
}

penalised <- function(case) {
  formula <- as.formula(case$formula)
  d <- read(case$data)
  frame <- model.frame(formula, d)
  y <- model.response(frame)
  if (is.matrix(y)) y <- y[, 2:1]  # glmnet counts the failures first
  folds <- (seq_len(nrow(d)) - 1) %% 5 + 1
  options <- list(
    model.matrix(formula, d)[, -1], y, family = case$family, offset = model.offset(frame), thresh = 1e-14,
    weights = if (is.null(case$weights)) rep(1, nrow(d)) else d[[case$weights]]
  )
  lambdas <- head(do.call(glmnet::glmnet, options)$lambda, 30)
  cv <- do.call(glmnet::cv.glmnet, c(options, list(lambda = lambdas, foldid = folds)))
  answers <- list(lambdas = lambdas, coef = as.numeric(coef(cv, lambdas[30])), mean = cv$cvm, se = cv$cvsd)
  c(case[!vapply(case, is.null, TRUE)], answers)
}

lassos <- list(
  case("swiss", "Fertility ~ Education + Catholic + Examination", "gaussian", "Agriculture"),
  case("insurance", "Claims ~ Group + Age + offset(log(Holders))", "poisson", "District"),
  case("birthwt", "low ~ lwt + factor(race) + smoke + ht + ui", "binomial", "age"),
  case("esoph", "cbind(ncases, ncontrols) ~ agegp + alcgp + tobgp", "binomial")
)
results <- list(r = R.version.string, models = lapply(cases, run), lassos = lapply(lassos, penalised))
jsonlite::write_json(results, "tests/reference/families.json", auto_unbox = TRUE, digits = I(11), na = "null")
