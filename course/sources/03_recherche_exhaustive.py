# %% [markdown] tags=["slide"]
# # Leçon 3 · La recherche exhaustive
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - expliquer pourquoi le $R^2$ désigne toujours le modèle complet ;
# - calculer le $R^2$ ajusté et le $C_p$ de Mallows ;
# - programmer la comparaison de tous les modèles ;
# - lire le tableau et le damier de `regsubsets`.

# %% [markdown]
# **Prérequis :** les $2^p$ sous-modèles (leçon 1), le test de Student (leçon 2). **Durée :** 90 minutes.

# %%
from itertools import combinations

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

import varsel_teach as vt

immuno = vt.load_data("immuno")  # données reconstruites : voir la leçon 1
signals = ["IL12", "IL1", "IL6", "IL4", "IL5"]
n = len(immuno)

# %% [markdown] tags=["slide"]
# ## 1. IL6 ou IL1 ?
#
# Deux modèles pour IFNg (données `immuno`, reconstruites) :
#
# - **avec IL6** : IL12 + IL6 + IL4 + IL5 ;
# - **avec IL1** : IL12 + IL1 + IL4 + IL5.
#
# Aucun n'est contenu dans l'autre : le test de Fisher ne s'applique pas. **Comment les départager ?**

# %% [markdown]
# Le test de Fisher ne compare que des modèles *emboîtés*, dont l'un s'obtient en retirant des variables à l'autre. Changeons de méthode : au lieu d'organiser des duels, donnons **une note à chaque modèle**. Cette note s'appelle un *critère*.

# %% [markdown] tags=["slide"]
# ### La recherche exhaustive
#
# > 1. Choisir un critère.
# > 2. Le calculer pour **tous** les modèles possibles.
# > 3. Retenir le modèle qui a la meilleure valeur.
#
# | Critère | On cherche | Leçon |
# |:--|:--|:--|
# | $R^2$, $R^2$ ajusté | le maximum | 3 |
# | $C_p$ de Mallows | le minimum | 3 |
# | AIC, BIC | le minimum | 4 et 5 |

# %% [markdown]
# L'AIC et le BIC reposent sur une *vraisemblance pénalisée*, à laquelle nous consacrerons deux leçons. Aujourd'hui, des sommes de carrés suffiront.
#
# Dans toute la leçon, $p$ est le nombre de variables disponibles et $M_{p+1}$ le modèle complet. Un sous-modèle à $q$ variables est noté $M_{q+1}$ : il a $q+1$ coefficients, car on garde toujours la constante $\beta$.

# %% [markdown] tags=["slide"]
# ## 2. Le $R^2$
#
# La variation totale de $Y$ se partage entre le modèle et les résidus :
#
# $$\underbrace{\sum_i (y_i - \bar y)^2}_{SCT} = \underbrace{\sum_i (\hat y_i - \bar y)^2}_{SCM} + \underbrace{\sum_i (y_i - \hat y_i)^2}_{SCR}$$

# %% [markdown] tags=["fragment"]
# Le **coefficient de détermination** est la part expliquée, entre 0 et 1 :
#
# $$R^2 = \frac{SCM(M_{q+1})}{SCT} = 1 - \frac{SCR(M_{q+1})}{SCT}$$

# %% [markdown]
# $SCM$ est la somme des carrés due au **modèle**. La $SCT$ ne dépend pas de lui : c'est la $SCR$ de $M_1$, qui prédit $\bar y$ pour tout le monde. Calculons le $R^2$ du modèle complet. Dans le code, $SCT$ et $SCR$ portent leur sigle anglais, `tss` et `rss`.

# %% tags=["slide"]
full = smf.ols("IFNg ~ IL12 + IL1 + IL6 + IL4 + IL5", immuno).fit()
tss = ((immuno["IFNg"] - immuno["IFNg"].mean()) ** 2).sum()
rss = (full.resid**2).sum()
print(f"SCT = {tss:.2f} ; SCR = {rss:.2f} ; R² = {1 - rss / tss:.7f}")

# %% [markdown]
# Les cinq signaux expliquent 30 % de la variation d'IFNg. Un modèle de statsmodels connaît déjà ces nombres : sa $SCR$ est `.ssr` et son $R^2$ est `.rsquared`.
#
# ### Le duel, au $R^2$
#
# Revenons à IL6 et IL1. La boucle parcourt un dictionnaire, dont `.items()` donne les couples (nom, modèle).

# %% tags=["slide"]
models = {
    "complet": full,
    "avec IL6": smf.ols("IFNg ~ IL12 + IL6 + IL4 + IL5", immuno).fit(),
    "avec IL1": smf.ols("IFNg ~ IL12 + IL1 + IL4 + IL5", immuno).fit(),
}
for name, fit in models.items():
    print(f"{name:9} R² = {fit.rsquared:.7f}")

# %% [markdown]
# À quatre variables chacun, le modèle avec IL6 (0,3007) explique davantage que le modèle avec IL1 (0,2810) : c'est lui que l'on préfère. Le modèle complet fait encore un peu mieux (0,3035). Faut-il pour autant le choisir ?
#
# ### Exercice 3.1 · Un $R^2$ à la main
#
# Ajustez `IFNg ~ IL1 + IL6`, puis calculez son $R^2$ à partir de ses résidus et de `tss`, sans utiliser `.rsquared`.

# %%
# <solution>
residuals = smf.ols("IFNg ~ IL1 + IL6", immuno).fit().resid
r2 = 1 - (residuals**2).sum() / tss
# </solution>
vt.exercise("3.1").check(r2)

# %% [markdown] tags=["solution"]
# Ces deux signaux expliquent ensemble moins de 5 % de la variation, à peine plus qu'IL6 seul. Les $R^2$ ne s'additionnent pas quand les variables sont corrélées.

# %% [markdown] tags=["slide"]
# ### Le $R^2$ ne peut pas baisser
#
# Ajoutons une variable $x_k$ à un modèle.

# %% [markdown] tags=["fragment"]
# 1. En imposant $\alpha_k = 0$, le grand modèle peut refaire exactement le petit.

# %% [markdown] tags=["fragment"]
# 2. Les moindres carrés choisissent les meilleurs coefficients, donc $SCR_{\text{grand}} \leq SCR_{\text{petit}}$.

# %% [markdown] tags=["fragment"]
# 3. La $SCT$ ne change pas, donc $R^2_{\text{grand}} \geq R^2_{\text{petit}}$.

# %% [markdown]
# Ce raisonnement ne suppose rien sur $x_k$ : il vaut aussi pour la pointure du technicien. Il n'y a égalité que si le coefficient estimé est exactement nul, ce qui n'arrive pour ainsi dire jamais. Vérifions-le en ajoutant aux cinq signaux, une à une, 90 colonnes tirées au hasard. La première ligne les tire selon une loi normale, comme `rnorm` après `set.seed(0)` ; `noise[:, :count]` en garde les `count` premières, et `np.linalg.lstsq` résout les moindres carrés (les coefficients sont le premier de ses résultats, d'où le `[0]`).

# %%
noise = np.random.default_rng(0).normal(size=(n, 90))
added = np.arange(91)  # 0, 1, …, 90
noisy_rss = np.zeros(91)
for count in added:
    X = np.column_stack([np.ones(n), immuno[signals], noise[:, :count]])
    theta = np.linalg.lstsq(X, immuno["IFNg"], rcond=None)[0]
    noisy_rss[count] = ((immuno["IFNg"] - X @ theta) ** 2).sum()
print(f"R² avec 90 colonnes de bruit : {1 - noisy_rss[-1] / tss:.2f}")

# %% tags=["slide", "folded"]
figure, axes = vt.figure(notes="Données reconstruites, colonnes de bruit simulées.")
axes.plot(added, 1 - noisy_rss / tss)
axes.set(xlabel="Colonnes de bruit ajoutées aux cinq signaux", ylabel="R²", ylim=(0, 1))
figure

# %% [markdown]
# Le $R^2$ approche 1 alors que nous n'avons rien appris sur IFNg. Avec $n$ coefficients pour $n$ observations, le modèle passerait par tous les points.

# %% [markdown] tags=["slide"]
# ### Ce que le $R^2$ sait faire
#
# - Il départage des modèles **de même taille**.
# - Il ne départage pas des modèles de tailles différentes : son maximum est toujours atteint par le **modèle complet**.
#
# Il faut un critère qui fasse **payer** chaque variable.

# %% [markdown] tags=["slide"]
# ## 3. Le $R^2$ ajusté
#
# On divise chaque somme de carrés par ses degrés de liberté :
#
# $$R^2_{aj} = 1 - \frac{SCR(M_{q+1})\,/\,(n-q-1)}{SCT\,/\,(n-1)}$$
#
# Une variable de plus fait baisser la $SCR$, mais aussi $n-q-1$ : le $R^2_{aj}$ peut monter **ou descendre**. On retient le plus grand.

# %% [markdown]
# Vous reconnaissez au numérateur $S^2 = SCR/(n-q-1)$, l'estimateur de $\sigma^2$, et au dénominateur la variance empirique de $Y$. Maximiser le $R^2_{aj}$, c'est donc chercher le modèle de plus petite variance résiduelle estimée. On peut aussi écrire
#
# $$R^2_{aj} = 1 - \frac{n-1}{n-q-1}\,(1 - R^2).$$
#
# La fraction dépasse 1 dès qu'il y a une variable : $R^2_{aj} < R^2$, sauf si l'ajustement est parfait. Le $R^2_{aj}$ peut même être négatif ; ce n'est plus un pourcentage.
#
# > **Si vous avez le polycopié.** Il annonce cette inégalité à partir de deux variables. Elle est vraie dès la première.

# %% tags=["slide"]
for name, fit in models.items():
    q = len(fit.params) - 1
    adjusted = 1 - (fit.ssr / (n - q - 1)) / (tss / (n - 1))
    print(f"{name:9} à la main : {adjusted:.7f}", end=" ; ")
    print(f"statsmodels : {fit.rsquared_adj:.7f}")

# %% [markdown]
# Le classement a changé : le modèle avec IL6 (0,2713) passe **devant** le modèle complet (0,2664). Ce qu'IL1 lui apporterait ne paie pas le degré de liberté qu'il coûte. Le modèle avec IL1 reste dernier (0,2507).
#
# ### Le $R^2$ ajusté face au bruit
#
# Reprenons nos colonnes tirées au hasard.

# %% tags=["slide", "folded"]
figure, axes = vt.figure(notes="Données reconstruites, colonnes de bruit simulées.")
axes.plot(added, 1 - noisy_rss / tss, label="R²")
axes.plot(added, 1 - (noisy_rss / (n - 6 - added)) / (tss / (n - 1)), "--", label="R² ajusté")
axes.set(xlabel="Colonnes de bruit ajoutées aux cinq signaux")
axes.legend()
figure

# %% [markdown]
# Le $R^2_{aj}$ ne monte plus systématiquement. Il fluctue, et d'autant plus qu'il reste peu de degrés de liberté pour estimer $\sigma^2$. Mais il lui arrive de monter : à quelle condition ?

# %% [markdown] tags=["slide"]
# ### Un critère indulgent
#
# Ajoutons une variable. Notons $d$ les degrés de liberté résiduels du grand modèle. Le $R^2_{aj}$ monte si
#
# $$\frac{SCR_{\text{grand}}}{d} < \frac{SCR_{\text{petit}}}{d+1}$$

# %% [markdown] tags=["fragment"]
# $$\iff \frac{SCR_{\text{petit}} - SCR_{\text{grand}}}{SCR_{\text{grand}}\,/\,d} > 1.$$
#
# C'est la statistique de Fisher, carré de celle de Student. **Il suffit que $|t| > 1$.**

# %%
full.tvalues[signals].round(2).to_frame("t dans le modèle complet")

# %% [markdown]
# Seul IL1 a un $|t|$ inférieur à 1 (0,61) : c'est la seule variable dont le retrait fait monter le $R^2_{aj}$. Un test à 5 % exigerait environ $|t| > 2$. Une variable inutile dépasse 1 à peu près une fois sur trois : le $R^2_{aj}$ a tendance à garder trop de variables.
#
# ### Exercice 3.2 · Trouvez l'erreur
#
# Un modèle à 6 variables, ajusté sur 25 observations, a une $SCR$ de 420 pour une $SCT$ de 1000. Une camarade calcule son $R^2_{aj}$ ainsi :
#
# ```python
# adjusted_r2 = 1 - (420 / (25 - 6)) / (1000 / 25)
# ```
#
# Sa ligne contient **deux** erreurs. Donnez la bonne valeur.

# %%
# <solution>
adjusted_r2 = 1 - (420 / (25 - 6 - 1)) / (1000 / (25 - 1))
# </solution>
vt.exercise("3.2").check(adjusted_r2)

# %% [markdown] tags=["solution"]
# Elle a oublié deux fois la constante. Le modèle estime 7 coefficients, d'où 18 degrés de liberté résiduels ; la $SCT$ utilise la moyenne $\bar y$, d'où 24.

# %% [markdown] tags=["slide"]
# ## 4. Le $C_p$ de Mallows
#
# Ce que l'on veut vraiment : des $\hat Y_i$ proches des **vraies moyennes** $\mu_i = \mathbb{E}(Y_i)$, donc une petite erreur
#
# $$\Delta = \mathbb{E}\sum_{i=1}^n (\hat Y_i - \mu_i)^2.$$
#
# On ne connaît pas les $\mu_i$. Peut-on quand même **estimer** $\Delta$ ?

# %% [markdown]
# Écrivons $Y = \mu + E$. Les moindres carrés projettent $Y$ sur l'espace engendré par les $q+1$ colonnes du modèle : $\hat Y = HY$, où $H = X(X^\top X)^{-1}X^\top$. Ainsi
#
# $$\hat Y - \mu = (H\mu - \mu) + HE \qquad\text{et}\qquad Y - \hat Y = (\mu - H\mu) + (I - H)E.$$
#
# Le vecteur $\mu - H\mu$ n'est pas aléatoire : c'est ce que le modèle ne sait pas représenter, parce qu'il lui manque des variables. Notons $B$ le carré de sa norme, que nous appellerons le **biais** pour faire court. Quant au bruit, il est centré, ce qui annule l'espérance des doubles produits, et il apporte en moyenne $\sigma^2$ par dimension : $q+1$ dimensions pour $HE$, et les $n-q-1$ autres pour $(I-H)E$.

# %% [markdown] tags=["slide"]
# ### D'où vient le $C_p$
#
# Trop peu de variables coûte du **biais** $B$ ; chaque coefficient estimé coûte $\sigma^2$ :
#
# $$\Delta = B + (q+1)\,\sigma^2.$$

# %% [markdown] tags=["fragment"]
# La $SCR$ contient le même biais :
#
# $$\mathbb{E}(SCR) = B + (n-q-1)\,\sigma^2.$$

# %% [markdown] tags=["fragment"]
# Par soustraction, l'inconnue $B$ disparaît :
#
# $$\frac{\Delta}{\sigma^2} = \frac{\mathbb{E}(SCR)}{\sigma^2} - n + 2\,(q+1).$$

# %% [markdown]
# Comparez les deux premières lignes : une variable inutile **augmente** l'erreur de $\sigma^2$, et fait pourtant **baisser** la $SCR$ de $\sigma^2$ en moyenne. Il faut donc corriger la $SCR$ de deux fois $\sigma^2$ par coefficient. Reste à remplacer $\mathbb{E}(SCR)$ par la $SCR$ observée, et $\sigma^2$ par une estimation.

# %% [markdown] tags=["slide"]
# ### Le critère $C_p$
#
# $$C_p = \frac{SCR(M_{q+1})}{S^2} - n + 2\,(q+1), \qquad S^2 = \frac{SCR(M_{p+1})}{n-p-1}$$
#
# - $S^2$ vient du modèle **complet**, supposé sans biais. C'est le même pour tous les candidats.
# - On retient le plus **petit** $C_p$.
# - Un modèle sans biais a un $C_p$ proche de $q+1$.

# %% tags=["slide"]
n, p = len(immuno), len(signals)
variance = full.ssr / (n - p - 1)
for name, fit in models.items():
    coefficients = len(fit.params)
    cp = fit.ssr / variance - n + 2 * coefficients
    print(f"{name:9} Cp = {cp:.3f} pour {coefficients} coefficients")

# %% [markdown]
# Le modèle avec IL6 gagne encore (4,370). Le modèle complet obtient exactement 6, son nombre de coefficients. Ce n'est pas un mérite : pour lui, $SCR/S^2 = n-p-1$, donc $C_p = p+1$ quelles que soient les données. Le $p$ de « $C_p$ » fait simplement partie du nom du critère.
#
# ### Exercice 3.3 · Un $C_p$ sur d'autres données
#
# `swiss` décrit la fécondité (`Fertility`) de 47 provinces suisses vers 1888, avec cinq variables explicatives. Calculez le $C_p$ du modèle `Fertility ~ Education + Catholic`. Le modèle complet est déjà ajusté, avec `vt.lm`, où le point signifie « toutes les autres colonnes ».

# %%
swiss = vt.load_data("swiss")
swiss_full = vt.lm("Fertility ~ .", swiss)
# <solution>
swiss_variance = swiss_full.ssr / (47 - 5 - 1)
swiss_cp = vt.lm("Fertility ~ Education + Catholic", swiss).ssr / swiss_variance - 47 + 2 * 3
# </solution>
vt.exercise("3.3").check(swiss_cp)

# %% [markdown] tags=["solution"]
# Le $C_p$ dépasse 18, pour 3 coefficients : ce modèle est biaisé, il lui manque au moins une variable utile.

# %% [markdown] tags=["slide"]
# ## 5. Les 32 modèles, à la main
#
# `combinations`, du module `itertools`, énumère les façons de choisir $q$ éléments, comme `combn` dans R.

# %% tags=["fragment"]
list(combinations(["IL12", "IL1", "IL6"], 2))

# %% [markdown]
# Chaque choix est un *tuple*, une liste non modifiable écrite entre parenthèses. Pour en faire une formule, `" + ".join(...)` colle des noms avec des `+`, et l'étoile de `["1", *terms]` déverse le tuple dans une liste. Le `"1"` désigne la constante : grâce à lui, la formule reste correcte sans aucune variable.
#
# Il suffit alors de deux boucles, l'une sur la taille, l'autre sur les modèles de cette taille. Chaque modèle donne un dictionnaire, dont `pd.DataFrame` fait une ligne ; `set_index` choisit la colonne qui nomme les lignes, et `groupby("q").size()` les compte par taille, comme `table` dans R.

# %% tags=["slide"]
rows = []
for q in range(6):  # de 0 à 5 variables
    for terms in combinations(signals, q):
        formula = "IFNg ~ " + " + ".join(["1", *terms])
        fit = smf.ols(formula, immuno).fit()
        rows.append({"modèle": formula, "q": q, "SCR": fit.ssr})
table = pd.DataFrame(rows).set_index("modèle")
per_size = table.groupby("q").size().tolist()
print(len(table), "modèles ; par taille :", per_size)

# %% [markdown]
# On retrouve les coefficients binomiaux $\binom{5}{q}$, de somme $2^5 = 32$. Nous n'avons gardé que $q$ et la $SCR$ : les trois critères s'en déduisent, colonne par colonne. La première ligne reprend $n$, $SCT$ et $S^2$, que statsmodels connaît, au cas où vos réponses aux exercices auraient réutilisé ces noms.

# %% tags=["slide"]
n, tss, variance = len(immuno), full.centered_tss, full.scale
table["R²"] = 1 - table["SCR"] / tss
table["R² ajusté"] = 1 - (table["SCR"] / (n - table["q"] - 1)) / (tss / (n - 1))
table["Cp"] = table["SCR"] / variance - n + 2 * (table["q"] + 1)
table.sort_values("Cp").head(5).round(4)  # données reconstruites

# %% [markdown]
# Voilà les cinq meilleurs modèles selon le $C_p$ ; retirez `.head(5)` pour voir les 32.
#
# ### Les gagnants
#
# Pour obtenir directement un gagnant, `idxmax` et `idxmin` donnent le nom de la ligne où une colonne atteint son maximum ou son minimum.

# %% tags=["slide"]
print("R²        :", table["R²"].idxmax())
print("R² ajusté :", table["R² ajusté"].idxmax())
print("Cp        :", table["Cp"].idxmin())

# %% [markdown]
# Le $R^2$ désigne le modèle complet, comme prévu. Les deux autres critères écartent IL1. Notez que la victoire est courte : sans IL5, le $C_p$ vaut 4,494 au lieu de 4,370. Le $C_p$ n'étant qu'une estimation, un autre échantillon pourrait inverser ce classement. Et plus on compare de modèles, plus le gagnant doit sa note à la chance : « exhaustif » garantit le meilleur critère sur ces données, pas le vrai modèle (leçon 11).
#
# ### Exercice 3.4 · Le meilleur modèle d'une taille
#
# Écrivez `best_subset(data, response, size)`, qui renvoie les noms des variables du modèle de plus petite $SCR$ parmi ceux qui ont exactement `size` variables. Les candidates sont `data.columns.drop(response)`. Votre fonction sera essayée sur d'autres données.


# %%
def best_subset(data, response, size):
    # <solution>
    scores = {}
    for terms in combinations(data.columns.drop(response), size):
        scores[terms] = smf.ols(f"{response} ~ " + " + ".join(terms), data).fit().ssr
    return min(scores, key=scores.get)
    # </solution>


vt.exercise("3.4").check(best_subset)

# %% [markdown] tags=["solution"]
# `min(scores, key=scores.get)` renvoie la clé de plus petite valeur. Prendre les `size` variables les plus corrélées à la réponse ne suffirait pas : elles peuvent dire toutes la même chose.

# %% [markdown] tags=["slide"]
# ## 6. Laisser faire `vt.regsubsets`
#
# À taille égale, tous nos critères classent les modèles comme la $SCR$. On procède donc en deux temps :
#
# 1. pour **chaque taille**, trouver les modèles de plus petite $SCR$ ;
# 2. choisir **la taille** avec un critère.
#
# `nbest` est le nombre de modèles conservés par taille.

# %% tags=["fragment"]
subsets = vt.regsubsets("IFNg ~ .", immuno, nbest=5)

# %%
subsets

# %% [markdown]
# Il y a 21 lignes : cinq modèles pour chacune des tailles 1 à 4, et le modèle complet. `nbest` ne change que ce que l'on **conserve** ; la recherche porte toujours sur tous les modèles. Vous retrouvez nos calculs, avec en plus l'AIC et le BIC. Ce dernier, plus sévère, écarte aussi IL5 ; la leçon 5 dira pourquoi.
#
# Le tableau est dans `subsets.table`. Les critères s'y nomment `"r2"`, `"adj_r2"`, `"cp"`, `"aic"` et `"bic"`. `subsets.best("cp")` donne les variables du gagnant, `subsets.model("cp")` le modèle ajusté, et `subsets.plot("cp")` un résumé graphique, le **damier**.

# %% [markdown] tags=["slide"]
# ### Lire un damier
#
# - Une **ligne** par modèle, le meilleur **en haut**.
# - Une **colonne** par variable : la case est sombre si la variable est dans le modèle, blanche sinon.
# - L'axe vertical est un classement : deux lignes voisines peuvent avoir des valeurs très proches, ou très éloignées.

# %% tags=["slide", "output-only"]
subsets.plot("r2")

# %% [markdown]
# Avec le $R^2$, la ligne du haut est pleine : c'est le modèle complet. Il en sera ainsi pour n'importe quelles données.

# %% tags=["slide", "output-only"]
subsets.plot("adj_r2")

# %% [markdown]
# Avec le $R^2_{aj}$, une case blanche apparaît en haut : on retient IL12, IL6, IL4 et IL5. Lisez aussi le damier **par colonnes**. IL12 et IL4 sont dans les huit meilleurs modèles, IL6 dans les quatre meilleurs, tandis qu'IL1 et IL5 vont et viennent. Cela renseigne mieux que le seul gagnant sur les variables dont on ne peut pas se passer.
#
# ### Exercice 3.5 · Lire un damier
#
# `prostate` relie un marqueur sanguin, `lpsa`, à huit mesures cliniques chez 97 patients. La colonne `train` n'est pas une mesure, d'où le `- train` de la formule.

# %%
prostate = vt.load_data("prostate")
vt.regsubsets("lpsa ~ . - train", prostate, nbest=2).plot("cp")

# %% [markdown]
# Un médecin ne veut pas relever plus de **quatre** mesures. D'après ce damier, quel est le meilleur modèle au sens du $C_p$ qui respecte cette limite ? Donnez la liste de ses variables.

# %%
# <solution>
affordable = ["lcavol", "lweight", "svi"]
# </solution>
vt.exercise("3.5").check(affordable)

# %% [markdown] tags=["solution"]
# La ligne du haut a cinq variables, une de trop. La suivante n'en a que trois, et bat de justesse le meilleur modèle à quatre : avoir droit à quatre mesures n'oblige pas à les prendre.

# %% [markdown]
# ### Tous les modèles d'un coup d'œil
#
# Le widget place chacun des 32 modèles selon sa taille et son critère ; il y a au plus dix modèles par taille, d'où `nbest=10`. La ligne bleue relie les meilleurs de chaque taille.

# %% [markdown] tags=["slide"]
# ### Prédisez, puis essayez
#
# 1. La courbe du $R^2$ ne redescend jamais. Et celles du $R^2$ ajusté et du $C_p$ ? Vérifiez avec le zoom.
# 2. Fixez la taille à 2, puis changez de critère. Son meilleur modèle changera-t-il ?
# 3. Un modèle à quatre variables a-t-il toujours un meilleur $R^2$ qu'un modèle à deux ?

# %% tags=["slide", "output-only"]
vt.explore(vt.regsubsets("IFNg ~ .", immuno, nbest=10), criterion="r2")

# %% [markdown]
# Le $R^2_{aj}$ passe par un maximum, et le $C_p$ par un minimum, à la taille 4. Le meilleur modèle de taille 2 est IL12 + IL4 pour tous les critères : ils ne diffèrent que par le choix de la taille. Enfin, ce modèle (0,2163) bat deux modèles à quatre variables, dont celui qui se prive d'IL12 (0,1711). Le $R^2$ ne croît à coup sûr qu'entre modèles **emboîtés**.
#
# ### Exercice 3.6 · Une recherche complète
#
# `cement` donne la chaleur `y` dégagée par 13 ciments, selon les proportions `x1` à `x4` de leurs constituants. Quelles variables le $R^2$ ajusté retient-il ?

# %%
cement = vt.load_data("cement")
# <solution>
selected = vt.regsubsets("y ~ .", cement).best("adj_r2")
# </solution>
vt.exercise("3.6").check(selected)

# %% [markdown] tags=["solution"]
# Ce sont `x1`, `x2` et `x4`. Affichez le tableau : la meilleure variable seule est `x4`, mais le meilleur couple est `x1 + x2`. Les meilleurs modèles de tailles successives ne sont pas forcément emboîtés.

# %% [markdown] tags=["slide"]
# ## 7. Le prix de l'exhaustivité
#
# Chaque variable supplémentaire **double** le nombre de modèles. À raison d'une milliseconde par ajustement :

# %% tags=["fragment", "folded"]
durations = {10: ("s", 1), 20: ("min", 60), 30: ("jours", 86400), 40: ("ans", 365 * 86400)}
pd.DataFrame(
    [(p, 2**p, f"{2**p / 1000 / seconds:.0f} {unit}") for p, (unit, seconds) in durations.items()],
    columns=["p", "Modèles", "Durée"],
).set_index("p").rename_axis(index=None, columns="p")

# %% [markdown]
# Pour $p = 20$, il y a déjà un million de modèles environ. Pourtant, `regsubsets` traite 30 variables sans vous faire attendre, et son résultat est exact. C'est qu'il n'ajuste pas tous les modèles : il **démontre** que la plupart ne peuvent pas gagner.

# %% [markdown] tags=["slide"]
# ### Séparer et évaluer (*branch and bound*)
#
# Retirer des variables ne fait jamais baisser la $SCR$.
#
# > Si un grand modèle fait **déjà moins bien** que le meilleur modèle connu de taille $q$, aucun de ses sous-modèles de taille $q$ ne peut gagner.
#
# On les élimine tous, sans les ajuster.

# %% [markdown]
# ### Le meilleur couple en trois ajustements
#
# Le défaut du $R^2$ devient un outil. Cherchons le meilleur des dix couples de signaux, en supposant que nous ayons commencé par essayer IL12 + IL4. Deux autres ajustements vont suffire.

# %% tags=["slide", "folded"]
witnesses = {
    "IFNg ~ 1 + IL12 + IL4": "le record à battre",
    "IFNg ~ 1 + IL1 + IL6 + IL4 + IL5": "élimine les 6 couples sans IL12",
    "IFNg ~ 1 + IL12 + IL1 + IL6 + IL5": "élimine les 3 autres couples sans IL4",
}
proof = table.loc[list(witnesses), ["SCR"]].round(2).assign(Rôle=list(witnesses.values()))
proof.rename_axis(index=None, columns="Données reconstruites")

# %% [markdown]
# Sans IL12, même en prenant les quatre autres signaux, la $SCR$ vaut 170,12 : aucun couple sans IL12 ne descendra à 160,83. Sans IL4, on ne fait pas mieux que 166,76. Le meilleur couple contient donc IL12 et IL4, et nous l'avons prouvé en trois ajustements au lieu de dix.
#
# L'algorithme répète ce raisonnement : il *sépare* les modèles en familles (avec ou sans telle variable), et *évalue* chaque famille par la $SCR$ de son plus grand membre. Le gain est énorme quand quelques variables dominent, mais le coût reste exponentiel dans le pire des cas. Au-delà de quelques dizaines de variables, il faut renoncer à l'exhaustivité : ce sera la sélection pas à pas (leçon 6).
#
# ### Exercice 3.7 · Élaguer
#
# Parmi huit variables $x_1, \dots, x_8$, on cherche le meilleur modèle à **trois** variables. Le record actuel a une $SCR$ de 50. On ajuste le modèle à six variables $x_1, \dots, x_6$ : sa $SCR$ vaut 54. Combien de modèles à trois variables ce seul ajustement permet-il d'éliminer ?

# %%
# <solution>
pruned = len(list(combinations(range(6), 3)))
# </solution>
vt.exercise("3.7").check(pruned)

# %% [markdown] tags=["solution"]
# Tous les triplets pris parmi ces six variables ont une $SCR$ d'au moins 54 : cela en fait $\binom{6}{3} = 20$, sur 56. On ne peut rien dire de ceux qui contiennent $x_7$ ou $x_8$.

# %% [markdown] tags=["slide"]
# ## 8. Et les variables qualitatives ?
#
# Un **facteur** à $K$ modalités est codé par $K-1$ colonnes indicatrices.
#
# - Il entre ou sort **en bloc** : c'est un seul *terme*.
# - Il **coûte** $K-1$ coefficients dans les critères.

# %% [markdown]
# Chaque indicatrice mesure l'écart à une modalité de référence, choisie arbitrairement. Si l'on sélectionnait les indicatrices une à une, changer de référence pourrait changer le modèle retenu. `vt.regsubsets` les garde donc ensemble. Voici un exemple réel : l'ozone à Los Angeles, selon la température, l'humidité et le jour de la semaine (`weekday`, sept modalités).

# %% tags=["slide", "output-only"]
ozone = vt.load_data("ozone")
vt.regsubsets("ozone ~ temp_sandburg + humidity + weekday", ozone, nbest=3)

# %% [markdown]
# Trois termes donnent $2^3 = 8$ modèles : les sept du tableau, et $M_1$. Ajouter `weekday` aux deux autres termes fait baisser la $SCR$ de 7904 à 7769, mais coûte six coefficients, soit 12 points de $C_p$ : celui-ci monte de 2,813 à 9. Avec des facteurs, deux modèles de même taille n'ont donc plus forcément la même pénalité ; `best` en tient compte.
#
# La dernière ligne signale 22 jours incomplets. Ils sont écartés pour **tous** les modèles, car des $SCR$ calculées sur des lignes différentes ne se comparent pas. Nous y reviendrons à la leçon 7.
#
# ### Exercice 3.8 · Compter avec des facteurs
#
# On explique un loyer par trois variables numériques, le quartier (7 modalités) et le type de chauffage (4 modalités). Donnez une liste de deux nombres : le nombre de modèles à comparer, $M_1$ compris, puis le nombre de coefficients du modèle complet, constante comprise.

# %%
# <solution>
counts = [2**5, 1 + 3 + (7 - 1) + (4 - 1)]
# </solution>
vt.exercise("3.8").check(counts)

# %% [markdown] tags=["solution"]
# Il y a cinq termes, donc 32 modèles. Le modèle complet estime la constante, trois pentes, six écarts entre quartiers et trois entre chauffages : 13 coefficients.

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - La recherche exhaustive note les $2^p$ modèles : exacte, mais coûteuse.
# - Le $R^2$ ne compare que des modèles **de même taille**.
# - Le $R^2_{aj}$ (à maximiser) et le $C_p$ (à minimiser) font payer chaque coefficient.
# - Un facteur entre en bloc.
# - Sur `immuno`, $R^2_{aj}$ et $C_p$ retiennent IL12, IL6, IL4 et IL5.

# %% [markdown]
# ## L'équivalent en R
#
# ```r
# library(leaps)
# immuno <- read.csv("datasets/immuno.csv")  # données reconstruites
#
# complet <- lm(IFNg ~ ., data = immuno)
# summary(complet)$r.squared
# summary(complet)$adj.r.squared
#
# recherche <- regsubsets(IFNg ~ ., data = immuno, method = "exhaustive", nbest = 5)
# plot(recherche, scale = "r2")
# plot(recherche, scale = "adjr2")
# plot(recherche, scale = "Cp")
#
# resume <- summary(recherche)
# resume$which[which.max(resume$adjr2), ]   # les variables du gagnant
# min(resume$cp)
# ```
#
# Deux différences avec `vt.regsubsets` : `leaps` s'arrête par défaut à huit variables (augmentez `nvmax`), et il sélectionne les indicatrices d'un facteur une à une.
#
# ## Quiz

# %%
vt.quiz("3")
