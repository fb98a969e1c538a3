# Exports the real data sets from the R packages that publish them.
# Usage, from the project's root: Rscript datasets/rebuild/real.R [NAME ...]
# Debian: r-cran-{mass,mlbench,rpart,sn,ade4,pls,aer}. conda-forge: r-{bestglm,islr,lars,plsgenomics}.

fetch <- function(package, object) {
  holder <- new.env()
  data(list = object, package = package, envir = holder)
  holder[[object]]
}

recipes <- list(
  cement = function() fetch("MASS", "cement"),
  swiss = function() fetch("datasets", "swiss"),
  hitters = function() fetch("ISLR", "Hitters"),
  prostate = function() fetch("bestglm", "zprostate"),
  ozone = function() {
    table <- fetch("mlbench", "Ozone")
    table[1:2] <- lapply(table[1:2], function(column) as.integer(as.character(column)))
    table$V3 <- c("lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi", "dimanche")[table$V3]
    setNames(table, c(
      "month", "day", "weekday", "ozone", "pressure_height", "wind", "humidity", "temp_sandburg",
      "temp_el_monte", "inversion_height", "pressure_gradient", "inversion_temp", "visibility"
    ))
  },
  diabetes = function() with(fetch("lars", "diabetes"), data.frame(unclass(x), y = y)),
  colon = function() {
    colon <- fetch("plsgenomics", "Colon")
    genes <- setNames(as.data.frame(round(colon$X, 2)), paste0("g", seq_len(ncol(colon$X))))
    data.frame(tissue = c("normal", "tumeur")[colon$Y], genes)
  },
  vowel = function() {
    table <- fetch("mlbench", "Vowel")
    setNames(table, c("speaker", paste0("V", 2:10), "vowel"))
  },
  kyphosis = function() fetch("rpart", "kyphosis"),
  ais = function() fetch("sn", "ais"),
  microsatt = function() fetch("ade4", "microsatt")$tab,
  gasoline = function() {
    gasoline <- fetch("pls", "gasoline")
    spectra <- as.data.frame(unclass(gasoline$NIR))
    data.frame(octane = gasoline$octane, setNames(spectra, paste0("nm", sub(" nm", "", names(spectra)))))
  },
  windsor = function() fetch("AER", "HousePrices")
)

wanted <- commandArgs(trailingOnly = TRUE)
for (name in if (length(wanted)) wanted else names(recipes)) {
  path <- file.path("datasets", paste0(name, ".csv"))
  write.csv(recipes[[name]](), path, row.names = FALSE, quote = FALSE, na = "")
}
