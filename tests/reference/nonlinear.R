# earth's and acepack's answers. From the project's root: Rscript tests/reference/nonlinear.R
set.seed(1)
n <- 200
x <- matrix(round(runif(4 * n), 3), n)
bent <- 4 * pmax(x[, 1] - 0.4, 0) - 3 * abs(x[, 2] - 0.6)
additive <- round(bent + sin(6 * x[, 3]) + rnorm(n, sd = 0.2), 3)
product <- round(bent + 20 * pmax(x[, 1] - 0.4, 0) * pmax(x[, 3] - 0.5, 0) + rnorm(n, sd = 0.2), 3)
skewed <- round(exp(0.5 * sin(6 * x[, 1]) + 4 * (x[, 2] - 0.5)^2 + x[, 3] + rnorm(n, sd = 0.15)), 3)

mars <- function(y, degree, nk) {
  fit <- earth::earth(x, y, degree = degree, nk = nk, minspan = 1, endspan = 1,
                      Adjust.endspan = 1, fast.k = 0)
  list(y = y, degree = degree, max_terms = nk, rss = fit$rss, gcv = fit$gcv,
       size = length(fit$selected.terms), fitted = c(fit$fitted.values))
}
transforms <- function(fit) list(theta = c(fit$ty), effects = fit$tx)
windsor <- read.csv("datasets/windsor.csv")
houses <- model.matrix(price ~ ., windsor)[, -1]
dummies <- earth::earth(houses[, grep("yes$", colnames(houses))], log(windsor$price))

results <- list(
  earth = as.character(packageVersion("earth")),
  acepack = as.character(packageVersion("acepack")),
  x = x,
  mars = list(mars(additive, 1, 7), mars(product, 2, 7), mars(additive, 1, 21), mars(product, 2, 21)),
  dummies = list(gcv = dummies$gcv, coef = c(dummies$coefficients)),
  skewed = skewed,
  Ace = transforms(acepack::ace(x, skewed)),
  Avas = transforms(acepack::avas(x, skewed)),
  windsor = list(Ace = c(acepack::ace(houses, windsor$price)$ty),
                 Avas = c(acepack::avas(houses, windsor$price)$ty))
)
jsonlite::write_json(results, "tests/reference/nonlinear.json", auto_unbox = TRUE, digits = I(7))
