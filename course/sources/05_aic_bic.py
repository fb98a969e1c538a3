# %% [markdown] tags=["slide"]
# # Leçon 5 · La vraisemblance pénalisée
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - calculer un AIC et un BIC, et dire ce que vise chacun ;
# - passer de la convention d'un logiciel à celle d'un autre ;
# - reconnaître une comparaison qui n'a pas de sens ;
# - prévoir l'effet de la pénalité sur le modèle retenu.

# %% [markdown]
# **Prérequis :** la recherche exhaustive (leçon 3), la log-vraisemblance maximisée (leçon 4). **Durée :** 90 minutes.

# %%
import numpy as np
import pandas as pd

import varsel_teach as vt
from varsel_teach.widgets.penalty import Penalty

immuno = vt.load_data("immuno")  # données reconstruites : voir la leçon 1
n = len(immuno)

# %% [markdown] tags=["slide"]
# ## 1. Combien doit coûter une variable ?
#
# Pour le modèle $M_{p+1}$ à $p$ variables, la log-vraisemblance maximisée (leçon 4) vérifie
#
# $$-2 \ln L = C + n \ln\frac{SCR(M_{p+1})}{n}, \qquad C = n\,(1 + \ln 2\pi).$$
#
# Ajouter une variable ne fait jamais monter la SCR : **la vraisemblance préfère toujours le modèle complet**.

# %% [markdown]
# Reprenons le tableau de la leçon 4, où les cinq signaux d'`immuno` entraient un par un. L'usage est de compter en $-2 \ln L$ plutôt qu'en $\ln L$ : les gains sont donc **doublés**, et une variable inutile rapporte en moyenne environ 1.

# %% tags=["slide", "folded"]
# Le tableau des gains.
formula = "IFNg ~ 1"
rows = {"constante seule": -2 * vt.lm(formula, immuno).llf}
for name in ["IL12", "IL4", "IL6", "IL5", "IL1"]:
    formula += f" + {name}"  # allonge la formule d'un terme
    rows[f"+ {name}"] = -2 * vt.lm(formula, immuno).llf

gains = pd.DataFrame({"-2 ln L": rows}).rename_axis(columns="immuno (reconstruit)")
gains["gain"] = -gains["-2 ln L"].diff()
gains.round(2).astype(object).fillna("")  # une case vide plutôt que NaN

# %% [markdown] tags=["fragment"]
# Chaque variable rapporte quelque chose. **À partir de quel gain mérite-t-elle sa place ?**

# %% [markdown]
# IL12 fait gagner 15,24 et IL1 seulement 0,39 : ces deux cas semblent clairs. Mais IL5, avec 2,23 ? Même une colonne tirée au hasard rapporterait un peu. L'idée de cette leçon est de fixer un **prix d'entrée**, et de ne garder une variable que si elle rapporte plus qu'elle ne coûte.

# %% [markdown] tags=["slide"]
# ## 2. Faire payer chaque coefficient
#
# > **Définition.** Un critère de **vraisemblance pénalisée** est de la forme
# > $$\underbrace{-2 \ln L}_{\text{ajustement}} + \underbrace{2\,(p+1)\,f(n)}_{\text{pénalité}}.$$
# > On retient le modèle qui le **minimise**.

# %% [markdown] tags=["fragment"]
# Chacun des $p+1$ coefficients coûte donc $k = 2 f(n)$. Une variable vaut son prix si elle fait baisser $-2\ln L$ de plus de $k$.

# %% [markdown]
# On minimise parce que l'on a pris l'**opposé** de la log-vraisemblance : le premier terme mesure un défaut d'ajustement. Quand le modèle grandit, il descend tandis que la pénalité monte, et leur somme arbitre. Les $p+1$ coefficients sont $\beta, \alpha_1, \dots, \alpha_p$ ; une variable qualitative à quatre modalités en apporte trois, et paie donc trois fois. Il reste à choisir la fonction $f$.

# %% [markdown] tags=["slide"]
# ### L'AIC (Akaike, 1973)
#
# Le *critère d'information d'Akaike* prend $f(n) = 1$ : un coefficient coûte $k = 2$.
#
# $$\mathrm{AIC} = -2 \ln L + 2\,(p+1)$$

# %% [markdown] tags=["fragment"]
# Pour le modèle linéaire, remplaçons $-2 \ln L$ par son expression :
#
# $$\mathrm{AIC} = C + n \ln\frac{SCR(M_{p+1})}{n} + 2p + 2.$$

# %% [markdown] tags=["slide"]
# ### Le BIC (Schwarz, 1978)
#
# Le *critère d'information bayésien* prend $f(n) = \ln(n)/2$ : un coefficient coûte $k = \ln n$.
#
# $$\mathrm{BIC} = -2 \ln L + (p+1) \ln n = C + n \ln\frac{SCR(M_{p+1})}{n} + (p+1) \ln n$$

# %% [markdown] tags=["fragment"]
# $\ln n > 2$ dès que $n \geq 8$ : le BIC tend à retenir des modèles **plus petits** que l'AIC.

# %% [markdown]
# > **Si vous avez le polycopié.** La diapositive 2.15 dit que la pénalité du BIC faiblit quand $n$ augmente : c'est l'inverse, elle croît comme $\ln n$. Elle écrit aussi $p+2$, puis $p+1$ : ce sont deux conventions, que la section 3 réconcilie.
#
# ### Les deux critères, à la main
#
# Calculons les deux critères du modèle complet, à partir de sa SCR (l'attribut `ssr`). En Python comme en R, `log` est le logarithme népérien.

# %% tags=["slide"]
full = vt.lm("IFNg ~ .", immuno)  # données reconstruites
p = 5
C = n * (1 + np.log(2 * np.pi))
misfit = C + n * np.log(full.ssr / n)

print(f"C = {C:.3f} ; -2 ln L = {misfit:.3f}")
print(f"AIC = {misfit + 2 * (p + 1):.3f}")
print(f"BIC = {misfit + np.log(n) * (p + 1):.3f}")

# %% [markdown]
# Les deux critères partent du même ajustement, 319,515. L'AIC y ajoute six fois 2, le BIC six fois $\ln 100$.
#
# ### Exercice 5.1 · Un AIC sans les données
#
# Un modèle linéaire à 4 variables numériques et une constante, ajusté sur 30 observations, a une SCR de 12. Calculez son AIC avec la définition ci-dessus, constante $C$ comprise.

# %%
# <solution>
aic = 30 * (1 + np.log(2 * np.pi)) + 30 * np.log(12 / 30) + 2 * (4 + 1)
# </solution>
vt.exercise("5.1").check(aic)

# %% [markdown] tags=["solution"]
# Trois nombres suffisent : $n$, $p$ et la SCR. Quatre variables font cinq coefficients, et la SCR se divise par $n$, comme dans l'estimateur du maximum de vraisemblance de $\sigma^2$.

# %% [markdown] tags=["slide"]
# ### D'autres tarifs
#
# | Critère | $f(n)$ | Prix $k = 2f(n)$ |
# |:--|:--|:--|
# | AIC | $1$ | $2$ |
# | Hannan et Quinn (1979) | $c \ln(\ln n)$ | $2c \ln(\ln n)$ |
# | BIC | $\ln(n)/2$ | $\ln n$ |
# | Bozdogan (1987) | $(\ln n + 1)/2$ | $\ln n + 1$ |

# %% [markdown]
# La théorie de Hannan et Quinn demande une constante $c > 1$ ; en pratique on prend le cas limite $c = 1$, et `vt` fait de même. Il existe bien d'autres pénalités, mais l'AIC et le BIC sont de loin les plus utilisés. Voici les prix, pour quelques tailles d'échantillon.

# %% tags=["slide", "folded"]
# Le tableau des prix.
sizes = np.array([7, 8, 100, 1000, 100_000])
prices = {
    "AIC": 2.0,
    "Hannan-Quinn": 2 * np.log(np.log(sizes)),
    "BIC": np.log(sizes),
    "Bozdogan": np.log(sizes) + 1,
}
pd.DataFrame(prices, index=[f"n = {size}" for size in sizes]).rename_axis(columns="Prix k").round(2)

# %% [markdown] tags=["fragment"]
# Pour $n = 100$, le gain d'IL5 (2,23) dépasse le prix de l'AIC, mais aucun des trois autres.

# %% [markdown]
# Le BIC dépasse bien l'AIC entre $n = 7$ et $n = 8$. Son prix monte ensuite très lentement : avec mille fois plus d'observations que dans `immuno`, il ne passe que de 4,61 à 11,51.
#
# ### Exercice 5.2 · Plus sévère que l'AIC ?
#
# Avec $c = 1$, quel est le plus petit nombre d'observations $n$ pour lequel le critère de Hannan et Quinn fait payer un coefficient plus cher que l'AIC ?

# %%
# <solution>
smallest_n = int(np.ceil(np.exp(np.exp(1))))  # ceil arrondit à l'entier supérieur
# </solution>
vt.exercise("5.2").check(smallest_n)

# %% [markdown] tags=["solution"]
# $2\ln(\ln n) > 2$ équivaut à $\ln n > e$, donc à $n > e^e$, qui est entre 15 et 16. À partir de 16 observations, ce critère se place entre l'AIC et le BIC.

# %% [markdown] tags=["slide"]
# ## 3. Un modèle, trois AIC
#
# | Convention | Formule | Dans ce cours |
# |:--|:--|:--|
# | `AIC()` de R | $C + n\ln(SCR/n) + 2\,(p+2)$ | `vt.aic(fit)` |
# | statsmodels | $C + n\ln(SCR/n) + 2\,(p+1)$ | `fit.aic` |
# | `step` de R | $n\ln(SCR/n) + 2\,(p+1)$ | `vt.extract_aic(fit)` |
#
# `AIC()` compte $\sigma^2$ parmi les paramètres. `step`, la fonction de sélection de R (leçon 6), omet $C$.

# %% [markdown]
# Notre définition est celle de statsmodels. Pour le BIC, remplacez le facteur 2 par $\ln n$ : `vt.bic(fit)`, `fit.bic` et `vt.extract_aic(fit, k=np.log(n))`. Comparons le modèle complet aux deux modèles à quatre variables de la leçon 3, l'un sans IL1 et l'autre sans IL6, d'abord comme le ferait R. Dans le `print`, `{name:8}` écrit le nom sur huit caractères, pour aligner les colonnes.

# %%
fits = {
    "complet": full,
    "sans IL1": vt.lm("IFNg ~ IL12 + IL6 + IL4 + IL5", immuno),
    "sans IL6": vt.lm("IFNg ~ IL12 + IL1 + IL4 + IL5", immuno),
}
for name, fit in fits.items():
    print(f"{name:8}   AIC = {vt.aic(fit):.4f}   BIC = {vt.bic(fit):.4f}")

# %% [markdown]
# Les deux critères préfèrent le modèle sans IL1, avec un AIC de 331,9084 et un BIC de 347,5394. Ils ne s'accordent pas sur la deuxième place : l'AIC met le modèle complet (333,5151) devant le modèle sans IL6 (334,6911), le BIC le met derrière (351,7513 contre 350,3221). Notez que les deux modèles à quatre variables ne sont **pas emboîtés** : un test de Fisher ne pourrait pas les comparer, un critère le peut.
#
# Voici maintenant l'AIC dans les trois conventions.

# %% tags=["slide", "output-only"]
conventions = pd.DataFrame(
    [(vt.aic(fit), fit.aic, vt.extract_aic(fit)) for fit in fits.values()],
    index=list(fits),
    columns=["AIC() de R", "statsmodels", "step"],
).rename_axis(columns="immuno (reconstruit)")
conventions.round(3)

# %% [markdown]
# Le même modèle complet vaut 333,515 pour R, 331,515 pour statsmodels et 47,727 pour `step` ! Mais retranchons à chaque colonne son minimum.

# %% tags=["slide"]
(conventions - conventions.min()).round(3)

# %% [markdown] tags=["fragment"]
# **Seuls les écarts comptent.** Une constante commune à tous les modèles ne change pas leur classement.

# %% [markdown]
# Un AIC isolé n'est donc ni bon ni mauvais, et il peut être négatif. Pour les écarts, l'usage donne des repères, qui ne sont pas des tests : à moins de 2, deux modèles se valent à peu près ; au-delà de 10, le moins bon est hors course. Ici, l'AIC sépare à peine le modèle complet du meilleur (1,607).
#
# ### Exercice 5.3 · Qui a le meilleur modèle ?
#
# Trois étudiants expliquent la fécondité des 47 provinces des données réelles `swiss`, sur les mêmes lignes. Chacun annonce l'AIC de son modèle :
#
# | | Variables | AIC annoncé | Obtenu avec |
# |:--|--:|--:|:--|
# | Alice | 3 | `193.29` | `step`, dans R |
# | Bilal | 5 | `324.07` | statsmodels |
# | Chloé | 4 | `325.24` | `AIC()`, dans R |
#
# Qui a le meilleur modèle au sens de l'AIC ? Pour le savoir, ramenez les trois nombres sur l'échelle de `AIC()` dans R. Donnez-les dans une liste, dans l'ordre du tableau, avec deux décimales.

# %%
# <solution>
on_r_scale = [193.29 + 47 * (1 + np.log(2 * np.pi)) + 2, 324.07 + 2, 325.24]
print(np.round(on_r_scale, 2))
# </solution>
vt.exercise("5.3").check(on_r_scale)

# %% [markdown] tags=["solution"]
# Sur l'échelle de R, le classement s'inverse : Chloé (325,24), Bilal (326,07), puis Alice (328,67). Le plus sûr est de recalculer tous les critères avec **la même fonction**.

# %% [markdown] tags=["slide"]
# ## 4. Ce que l'on a le droit de comparer
#
# Données réelles `ozone` : la pollution de Los Angeles, jour par jour. Quelle température l'explique le mieux, celle de Sandburg ou celle d'El Monte ?

# %% tags=["fragment"]
ozone = vt.load_data("ozone")
sandburg = vt.lm("ozone ~ temp_sandburg", ozone)
el_monte = vt.lm("ozone ~ temp_el_monte", ozone)
print(f"AIC avec Sandburg : {vt.aic(sandburg):.1f}")
print(f"AIC avec El Monte : {vt.aic(el_monte):.1f}")

# %% [markdown]
# ### Une victoire suspecte
#
# El Monte semble gagner de près de 800 points. Un tel écart, entre deux thermomètres de la même région, doit vous alerter. Regardons le nombre d'observations de chaque modèle, `nobs`.

# %% tags=["slide", "output-only"]
for name, fit in {"Sandburg": sandburg, "El Monte": el_monte}.items():
    print(f"{name} : {fit.nobs:.0f} jours, -2 ln L par jour = {-2 * fit.llf / fit.nobs:.2f}")

# %% [markdown] tags=["fragment"]
# $-2 \ln L$ est une **somme sur les observations**. El Monte « gagne » parce que sa somme a moins de termes.

# %% [markdown]
# La température d'El Monte manque très souvent, et l'ajustement écarte les lignes incomplètes : il reste 224 jours, contre 359. Comme chaque jour ajoute environ 6 au total, le critère récompense ici les valeurs manquantes.
#
# Pour vous en protéger, donnez tous les modèles **en un seul appel** à `vt.aic` ou à `vt.bic` : ces fonctions vérifient alors que la comparaison a un sens. Ci-dessous, `try` et `except` attrapent l'erreur pour l'afficher sans arrêter le notebook, comme `tryCatch` en R.

# %%
try:
    vt.aic(sandburg, el_monte)
except vt.VarselError as error:
    print(error)

# %% [markdown]
# ### Comparer sur les mêmes jours
#
# Le remède est de choisir les lignes **avant** d'ajuster. `dropna(subset=...)` garde celles où toutes les colonnes citées sont connues.

# %% tags=["slide"]
common = ozone.dropna(subset=["ozone", "temp_sandburg", "temp_el_monte"])
print(len(common), "jours communs")
first = vt.lm("ozone ~ temp_sandburg", common)
second = vt.lm("ozone ~ temp_el_monte", common)
vt.aic(first, second)

# %% [markdown] tags=["fragment"]
# Sur les mêmes jours, **la conclusion s'inverse** : Sandburg l'emporte de plus de 20 points.

# %% [markdown]
# Le tableau compte trois paramètres, comme R : $\beta$, $\alpha_1$ et $\sigma^2$. Dans une recherche, `vt.regsubsets` choisit les lignes pour vous : il écarte une fois pour toutes les lignes incomplètes pour le plus grand modèle, et le signale.
#
# ### Exercice 5.4 · Trouvez l'erreur
#
# Un camarade conclut que `pressure_height` est indispensable, car elle fait baisser l'AIC de plus de 70 points :
#
# ```python
# small = vt.lm("ozone ~ temp_sandburg", ozone)
# large = vt.lm("ozone ~ temp_sandburg + pressure_height", ozone)
# gain = vt.aic(small) - vt.aic(large)
# ```
#
# Corrigez son calcul, en gardant **le plus de jours possible**. Que vaut vraiment `gain` ?

# %%
# <solution>
days = ozone.dropna(subset=["ozone", "temp_sandburg", "pressure_height"])
small = vt.lm("ozone ~ temp_sandburg", days)
large = vt.lm("ozone ~ temp_sandburg + pressure_height", days)
gain = vt.aic(small) - vt.aic(large)
print(f"{len(days)} jours, gain = {gain:.2f}")
# </solution>
vt.exercise("5.4").check(gain)

# %% [markdown] tags=["solution"]
# Sur les 347 jours communs, le gain n'est que de 1,33 : les deux modèles se valent à peu près. Douze jours manquants suffisaient à fabriquer tout le reste.

# %% [markdown] tags=["slide"]
# ### Et si la réponse change ?
#
# Reprenons le modèle de Sandburg, et transformons sa réponse. `I(...)` protège un calcul, comme en R.

# %% tags=["fragment"]
for response in ["ozone", "I(ozone / 100)", "log(ozone)"]:
    fit = vt.lm(f"{response} ~ temp_sandburg", ozone)
    print(f"{response:15} R² = {fit.rsquared:.3f}   AIC = {vt.aic(fit):7.1f}")

# %% [markdown] tags=["fragment"]
# > On ne compare des critères que sur **les mêmes lignes**, avec **la même réponse** et **la même convention**.

# %% [markdown]
# Les deux premiers modèles sont identiques, à l'unité près : leur $R^2$ est le même. Pourtant l'AIC perd plus de 3 000 points, parce que la SCR est divisée par $100^2$. L'AIC de `log(ozone)` ne prouve donc rien non plus : c'est la vraisemblance d'autres nombres. En revanche, vous pouvez transformer librement les variables **explicatives**.

# %% [markdown] tags=["slide"]
# ## 5. Classer tous les modèles
#
# Revenons aux données reconstruites `immuno`, et classons par le BIC les cinq meilleurs modèles de chaque taille.

# %% tags=["fragment"]
subsets = vt.regsubsets("IFNg ~ .", immuno, nbest=5)
best = subsets.table.sort_values("bic").head(4)
best.index = [" + ".join(terms) for terms in best["terms"]]
best[["rss", "aic", "bic"]].round(3).set_axis(["SCR", "AIC", "BIC"], axis=1)

# %% [markdown]
# Voilà les quatre premiers ; la fin du code ne sert qu'à nommer les lignes et les colonnes. L'AIC et le BIC sont sur l'échelle de `AIC()` et `BIC()` dans R : vous reconnaissez le modèle sans IL1, en deuxième ligne. Il a le plus petit AIC, mais le BIC lui préfère IL12, IL6 et IL4 (345,159). Le damier de la leçon 3 montre tout le classement : une ligne par modèle, une case sombre par variable présente.

# %% tags=["slide", "output-only"]
subsets.plot("bic")

# %% [markdown]
# Lisez la ligne du haut, puis les colonnes. IL12 et IL4 figurent dans les huit meilleurs modèles : leur présence ne fait guère de doute. Le modèle complet n'arrive que huitième.
#
# > **Si vous avez le polycopié.** À la diapositive 2.17, l'axe porte d'autres nombres : le paquet `leaps` trace le BIC **moins une constante**. Les écarts et le classement sont les mêmes.
#
# ### Exercice 5.5 · Lire le graphique
#
# Voici le même graphique pour `swiss`. Supposez que la variable `Education` ne soit plus disponible. Quelles sont les variables du meilleur modèle qui s'en passe ? Répondez par une liste de noms.

# %%
swiss = vt.load_data("swiss")
vt.regsubsets("Fertility ~ .", swiss, nbest=5).plot("bic")

# %%
# <solution>
without_education = ["Examination", "Infant.Mortality"]
# </solution>
vt.exercise("5.5").check(without_education)

# %% [markdown] tags=["solution"]
# C'est la première ligne, en partant du haut, où la case `Education` est blanche. `Examination`, absente du meilleur modèle, prend le relais : elle aussi mesure l'instruction des conscrits.

# %% [markdown] tags=["slide"]
# ## 6. Que vise chaque critère ?
#
# **L'AIC cherche à bien prédire.** Un modèle paraît meilleur sur les données qui ont servi à l'ajuster que sur des données nouvelles. La pénalité de l'AIC corrige cet **optimisme**.
#
# **Le BIC cherche le vrai modèle**, celui qui a produit les données.

# %% [markdown]
# Commençons par l'AIC. Voyons d'où vient son 2, dans le cas simple où $\sigma^2$ est connu et où le modèle contient toutes les variables utiles. Imaginons que l'on refasse l'expérience avec les mêmes $x$ : on obtient de nouvelles réponses, que l'on prédit avec les anciens coefficients. Notons $SCR'$ la somme des carrés de ces erreurs de prédiction.

# %% [markdown] tags=["slide"]
# ### D'où vient le 2 ?
#
# Sur les données d'ajustement, chaque coefficient absorbe un peu de bruit :
#
# $$\mathbb{E}(SCR) = n\sigma^2 - (p+1)\,\sigma^2.$$

# %% [markdown] tags=["fragment"]
# Sur de nouvelles réponses ($SCR'$), ce bruit appris s'ajoute aux erreurs :
#
# $$\mathbb{E}(SCR') = n\sigma^2 + (p+1)\,\sigma^2.$$

# %% [markdown] tags=["fragment"]
# À $\sigma^2$ connu, $-2\ln L = SCR/\sigma^2 + \text{constante}$. L'optimisme moyen vaut donc
#
# $$\frac{\mathbb{E}(SCR') - \mathbb{E}(SCR)}{\sigma^2} = 2\,(p+1).$$

# %% [markdown]
# La première égalité dit que $SCR/(n-p-1)$ estime $\sigma^2$ sans biais. Dans la deuxième, $n\sigma^2$ est la variance du nouveau bruit, et $(p+1)\sigma^2$ la somme des variances des $n$ valeurs ajustées. Chaque coefficient compte donc **deux fois** : il flatte l'ajustement, et il dégrade la prédiction. C'est aussi l'idée du $C_p$ de Mallows (leçon 3). Akaike a montré que ce résultat s'étend, pour $n$ grand, aux modèles ajustés par maximum de vraisemblance.

# %% [markdown] tags=["slide"]
# ### Le BIC désigne le modèle le plus probable
#
# Supposons que l'un des candidats ait produit les données, et qu'ils soient tous également probables au départ. Pour $n$ grand, la probabilité du modèle $M$ au vu des données est approchée par
#
# $$P(M \mid \text{données}) \approx \frac{e^{-\mathrm{BIC}(M)/2}}{\sum_{M'} e^{-\mathrm{BIC}(M')/2}}.$$
#
# Le plus **petit** BIC a la plus **grande** probabilité.

# %% [markdown]
# Nous admettons ce résultat, qui vient de la formule de Bayes et donne son nom au critère. L'approximation est grossière, mais elle donne un sens aux écarts : 2 points de BIC en plus divisent le poids d'un modèle par $e$, soit presque par 3.
#
# ### Exercice 5.6 · Le gagnant est-il sûr ?
#
# Le tableau `models` contient les 32 modèles d'`immuno`, y compris celui sans variable ; leur BIC est dans la colonne `bic`. Quelle probabilité la formule donne-t-elle au meilleur ? Retranchez d'abord le plus petit BIC à tous les autres : le quotient ne change pas, et vous éviterez des exponentielles minuscules.

# %%
models = vt.regsubsets("IFNg ~ .", immuno, nbest=10).table_with_null
# <solution>
weights = np.exp(-(models["bic"] - models["bic"].min()) / 2)
probability = weights.max() / weights.sum()
# </solution>
vt.exercise("5.6").check(probability)

# %% [markdown] tags=["solution"]
# À peine plus d'une chance sur deux. Un critère désigne toujours un gagnant, mais les autres modèles, pris ensemble, pèsent ici presque autant que lui.

# %% [markdown] tags=["slide"]
# ## 7. Quand on connaît la vérité
#
# Simulons 15 variables indépendantes, dont **trois seulement** agissent :
#
# $$Y_i = x_{1,i} + x_{2,i} + x_{3,i} + E_i, \qquad E_i \sim \mathcal{N}(0, 1).$$
#
# Ajustons les modèles formés des $q$ premières variables, pour $q = 0, \dots, 15$. Les critères désigneront-ils $q = 3$ ?

# %% [markdown]
# `vt.simulate(n, 15)` tire un tel échantillon, dans des colonnes `y`, `x1`, …, `x15`. Ranger les variables utiles en premier est un luxe de simulation : il permet de ne regarder que la taille du modèle. Dans la fonction suivante, `" + ".join(...)` assemble une liste de noms en formule, comme `paste(..., collapse = " + ")` en R.


# %%
def nested_scores(data):
    rows = []
    for q in range(16):
        terms = ["1"] + [f"x{j}" for j in range(1, q + 1)]
        fit = vt.lm("y ~ " + " + ".join(terms), data)
        rows.append((fit.llf, fit.rsquared, fit.rsquared_adj, vt.aic(fit), vt.bic(fit)))
    return pd.DataFrame(rows, columns=["ln L", "R²", "R² ajusté", "AIC", "BIC"])


scores = nested_scores(vt.simulate(50, 15, seed=0))

# %% tags=["slide", "folded"]
# Le dessin des cinq critères.
figure, axes = vt.figure(1, 3, notes=["Données simulées, n = 50. En pointillé : le vrai modèle."])
for panel, columns in zip(axes, [["ln L"], ["R²", "R² ajusté"], ["AIC", "BIC"]], strict=True):
    panel.plot(scores[columns], marker=".", label=columns)
    panel.axvline(3, color="grey", linestyle=":")
    panel.set(xlabel="Nombre de variables", xticks=range(0, 16, 3))
    panel.legend()
figure

# %% [markdown]
# Jusqu'à trois variables, tout s'améliore très vite. Ensuite, la log-vraisemblance et le $R^2$ continuent de monter doucement : ils apprennent le bruit. Le $R^2$ ajusté reste presque plat. L'AIC et le BIC, eux, ont un **minimum au vrai modèle**, plus marqué pour le BIC.

# %% [markdown] tags=["slide"]
# ### Peu d'observations : l'AICc
#
# Le 2 de l'AIC suppose $n$ grand devant le nombre de paramètres, $d = p + 2$. Sinon, l'optimisme est plus fort, et l'on utilise l'**AIC corrigé** (Hurvich et Tsai, 1989) :
#
# $$\mathrm{AICc} = \mathrm{AIC} + \frac{2\,d\,(d+1)}{n - d - 1}.$$
#
# La correction s'efface quand $n$ grandit.

# %% [markdown]
# Recommençons la simulation avec seulement 20 observations. La méthode `idxmin` donne l'étiquette de la ligne du minimum, c'est-à-dire ici le nombre de variables.

# %%
few = nested_scores(vt.simulate(20, 15, seed=0))[["AIC", "BIC"]]
d = few.index + 2
few["AICc"] = few["AIC"] + 2 * d * (d + 1) / (20 - d - 1)
few.idxmin().to_frame("Variables retenues (données simulées)")

# %% tags=["slide", "folded"]
# Le dessin des trois critères et de leurs minimums.
figure, axes = vt.figure(notes=["Données simulées, n = 20. En pointillé : le vrai modèle."])
axes.plot(few, marker=".", label=few.columns)
axes.plot(few.idxmin(), few.min(), "o", color="black", fillstyle="none", ms=11, label="minimum")
axes.axvline(3, color="grey", linestyle=":")
axes.set(xlabel="Nombre de variables", ylabel="Critère", xticks=range(0, 16, 3))
axes.set_ylim(few["AIC"].min() - 5, few["AIC"].min() + 50)
axes.legend()
figure

# %% [markdown]
# L'AIC fait bien un creux à trois variables, mais il replonge et en retient 13. Quand le nombre de coefficients approche $n$, la SCR tend vers zéro et son logarithme vers $-\infty$ : un prix fixe ne suffit plus. Le BIC résiste sur ce tirage, mais il n'est pas à l'abri. L'AICc, dont la correction explose, ferme la porte aux grands modèles. Une règle d'usage le préfère à l'AIC tant que l'on a moins de 40 observations par paramètre.

# %% [markdown] tags=["slide"]
# ### Faire varier le prix
#
# Un seul tirage ne prouve rien : simulons-en 200. Le vrai modèle a toujours trois variables, mais l'effet de la troisième est **faible**. Quel prix $k$ le retrouve le plus souvent ?

# %% [markdown]
# ### Prédisez, puis essayez
#
# Le widget montre, à gauche, les deux termes du critère et leur somme (les plus petits modèles peuvent sortir du cadre) ; à droite, la taille retenue pour chaque prix $k$ ; en dessous, le bilan des 200 tirages.

# %% [markdown] tags=["slide"]
# 1. Quel modèle gagne si $k = 0$ ? Quand $k$ augmente, quelle courbe change ? Le modèle retenu peut-il grandir ?
# 2. Pour $n = 100$, lequel de l'AIC et du BIC oublie le plus souvent une variable utile ?
# 3. Poussez $n$ jusqu'à 1000. Les deux critères finissent-ils par trouver le vrai modèle presque à coup sûr ?
# 4. Descendez à $n = 20$, et changez plusieurs fois de tirage. Peut-on se fier à l'un des critères ?

# %% tags=["slide", "output-only"]
Penalty()

# %% [markdown]
# Comparez avec vos prédictions.
#
# 1. Sans pénalité, le modèle complet gagne. L'ajustement ne dépend pas de $k$ : seule la droite de pénalité se redresse, et la taille retenue ne peut que **descendre**, par paliers.
# 2. Le BIC. Son modèle est trop petit dans 19,0 % des tirages, contre 4,5 % pour l'AIC. En échange, il est bien moins souvent trop grand (4,0 % contre 31,5 %).
# 3. Non. Le BIC y arrive dans 99,0 % des tirages, mais l'AIC plafonne à 71,0 %.
# 4. Non. L'AIC est trop grand dans 75,0 % des tirages, et le BIC ne tombe juste que dans 24,0 %.

# %% [markdown] tags=["slide"]
# ### Pourquoi l'AIC plafonne-t-il ?
#
# - Le gain d'une variable **utile** grandit comme $n$ : il finit par dépasser les deux prix.
# - Celui d'une variable **inutile** reste de l'ordre de 1 : le hasard lui fera toujours franchir 2 de temps en temps, mais $\ln n$ de plus en plus rarement.

# %% [markdown] tags=["fragment"]
# Le BIC est **consistant** : si le vrai modèle est candidat, la probabilité de le choisir tend vers 1.

# %% [markdown] tags=["slide"]
# ### AIC ou BIC ?
#
# | | AIC | BIC |
# |:--|:--|:--|
# | But | prédire | identifier les variables utiles |
# | Risque principal | garder une variable inutile | oublier un effet faible |
# | Trouve le vrai modèle si $n \to \infty$ | pas toujours | oui, s'il est candidat |
#
# Choisissez selon votre question, **avant** de voir les résultats.

# %% [markdown]
# N'en concluez pas que le BIC est toujours meilleur. Notre simulation lui est favorable, puisqu'un petit modèle y est exactement vrai. Et pour prédire, garder une variable inutile coûte souvent moins cher qu'en oublier une utile.
#
# ### Exercice 5.7 · Programmez le choix
#
# Écrivez `best_size(rss, n, k)`, qui renvoie le **nombre de variables** du modèle retenu avec le prix `k`. Le tableau numpy `rss` contient les SCR des modèles à 0, 1, 2… variables, tous avec une constante et ajustés sur les mêmes `n` lignes. `np.arange(m)` donne les entiers de 0 à `m - 1`, et `np.argmin` la position du minimum d'un tableau.


# %%
def best_size(rss, n, k):
    # <solution>
    q = np.arange(len(rss))
    return np.argmin(n * np.log(rss / n) + k * (q + 1))
    # </solution>


vt.exercise("5.7").check(best_size)

# %% [markdown] tags=["solution"]
# La constante $C$ ne déplace pas le minimum : on peut l'omettre. Il reste $n\ln(SCR/n) + k\,(q+1)$, le critère de `step`, que nous utiliserons dans toute la leçon 6.

# %% [markdown] tags=["slide"]
# ## 8. Bilan sur `immuno`

# %% tags=["fragment", "folded"]
# Le modèle que retient chaque critère.
criteria = {"R²": "r2", "R² ajusté": "adj_r2", "AIC": "aic", "BIC": "bic"}
choices = {label: ", ".join(subsets.best(name)) for label, name in criteria.items()}
pd.Series(choices).to_frame("Modèle retenu (données reconstruites)")

# %% [markdown] tags=["fragment"]
# Il a fallu comparer $2^p$ modèles : 32 ici, mais environ **un million** pour $p = 20$. D'où les méthodes pas à pas.

# %% [markdown]
# Le $R^2$ garde tout, comme toujours. Le $R^2$ ajusté et l'AIC écartent IL1 ; le BIC écarte aussi IL5. Le premier tableau de la leçon l'annonçait : le gain d'IL5 (2,23) tombe entre le prix de l'AIC (2) et celui du BIC (4,61). La leçon 6 apprendra à chercher sans tout essayer, et la leçon 7 départagera ces deux modèles.

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - Sélectionner donne un modèle plus simple, interprétable, sans redondance.
# - On **maximise** $R^2$ (à taille égale) et $R^2_{aj}$ ; on **minimise** AIC et BIC.
# - Vraisemblance pénalisée : $-2\ln L + 2\,(p+1)\,f(n)$.
# - AIC : $f(n) = 1$, pour prédire. BIC : $f(n) = \ln(n)/2$, pour identifier.
# - Seuls les **écarts** comptent : mêmes lignes, même réponse, même convention.

# %% [markdown]
# ## L'équivalent en R
#
# ```r
# immuno <- read.csv("datasets/immuno.csv")  # données reconstruites
# ozone <- read.csv("datasets/ozone.csv", stringsAsFactors = TRUE)
#
# complet <- lm(IFNg ~ ., data = immuno)
# sans_il1 <- lm(IFNg ~ IL12 + IL6 + IL4 + IL5, data = immuno)
# sans_il6 <- lm(IFNg ~ IL12 + IL1 + IL4 + IL5, data = immuno)
# n <- nrow(immuno)
#
# logLik(complet)
# AIC(complet, sans_il1, sans_il6)
# BIC(complet, sans_il1, sans_il6)
# AIC(complet, k = 2 * log(log(n)))   # Hannan-Quinn
# extractAIC(complet, k = log(n))     # coefficients, puis BIC sur l'échelle de step
#
# library(leaps)
# plot(regsubsets(IFNg ~ ., data = immuno, nbest = 5), scale = "bic")
#
# jours <- na.omit(ozone[c("ozone", "temp_sandburg", "temp_el_monte")])
# AIC(lm(ozone ~ temp_sandburg, jours), lm(ozone ~ temp_el_monte, jours))
# ```
#
# Quand les nombres de lignes diffèrent, `AIC(a, b)` se contente d'un avertissement et affiche quand même son tableau. Appelé sur un modèle à la fois, il ne peut rien vous signaler, pas plus que `fit.aic` en Python.
#
# ## Quiz

# %%
vt.quiz("5")
