# %% [markdown] tags=["slide"]
# # Leçon 2 · Tests de Student et colinéarité
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - calculer le test de Student d'un coefficient ;
# - expliquer pourquoi on ne retire pas d'un coup les variables non significatives ;
# - lire une matrice de corrélations ;
# - reconnaître la colinéarité, et la mesurer par le VIF.

# %% [markdown]
# **Prérequis :** pandas et numpy (leçon 0), le modèle $Y = X\theta + E$ et le test de Fisher (leçon 1). **Durée :** 90 minutes.

# %%
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

import varsel_teach as vt
from varsel_teach.widgets.collinearity import Collinearity

immuno = vt.load_data("immuno")  # données reconstruites : voir la leçon 1
signals = ["IL12", "IL1", "IL6", "IL4", "IL5"]
n, p = len(immuno), len(signals)

# %% [markdown] tags=["slide"]
# ## 1. Une première idée
#
# Le test global est significatif : au moins un des cinq signaux contribue à expliquer IFNg. **Lesquels ?**

# %% tags=["fragment", "output-only"]
full = vt.lm("IFNg ~ .", immuno)
full

# %% [markdown]
# La leçon 1 s'arrêtait sur ce test global ($F = 8{,}192$). Il nous autorise à continuer avec un modèle linéaire, sous réserve d'en vérifier les hypothèses. Mais mesurer un signal coûte cher, et vérifier son rôle au laboratoire plus encore : nous ne voulons garder que ceux qui comptent.
#
# Or le tableau semble déjà donner la réponse. IL12 et IL4 ont trois étoiles ; IL1, IL6 et IL5 n'en ont aucune.

# %% [markdown] tags=["slide"]
# ### Garder les étoiles ?
#
# 1. Tester chaque coefficient du modèle complet.
# 2. Retirer toutes les variables non significatives à 5 %.
#
# Il resterait IL12 et IL4.

# %% [markdown] tags=["fragment"]
# **Cette démarche est fausse.** Pour comprendre pourquoi, regardons à quelle question répond chaque test.

# %% [markdown] tags=["slide"]
# ## 2. Le test de Student
#
# Dans le modèle complet $M_{p+1}$,
#
# $$Y_i = \beta + \sum_{j=1}^p \alpha_j x_{j,i} + E_i, \qquad E_i \overset{iid}{\sim} \mathcal{N}(0, \sigma^2),$$
#
# on teste, pour un $k$ donné,
#
# $$H_0 : \alpha_k = 0 \quad\text{contre}\quad H_1 : \alpha_k \neq 0.$$

# %% [markdown]
# Notons $A_k$ l'estimateur de $\alpha_k$. Sa valeur seule ne dit rien : il suffit de changer l'unité de $x_k$ pour la multiplier par mille. Il faut la comparer à ce dont elle varierait si l'on refaisait l'expérience, donc connaître la loi de $A_k$.
#
# L'estimateur des moindres carrés est $\hat\theta = (X^\top X)^{-1} X^\top Y = \theta + (X^\top X)^{-1} X^\top E$. C'est une transformation linéaire du vecteur gaussien $E$ : il est gaussien, d'espérance $\theta$, et sa matrice de variance vaut $(X^\top X)^{-1} X^\top (\sigma^2 I_n) X (X^\top X)^{-1} = \sigma^2 (X^\top X)^{-1}$.

# %% [markdown] tags=["slide"]
# ### Construire la statistique
#
# Soit $A_k$ l'estimateur de $\alpha_k$, et $c_{kk}$ le terme diagonal correspondant de $(X^\top X)^{-1}$ :
#
# $$A_k \sim \mathcal{N}(\alpha_k,\ \sigma^2 c_{kk}).$$

# %% [markdown] tags=["fragment"]
# On estime $\sigma^2$, inconnue, par $S^2 = \dfrac{SCR(M_{p+1})}{n-p-1}$.

# %% [markdown] tags=["fragment"]
# $$T_n^k = \frac{A_k}{\sqrt{S^2\, c_{kk}}} \underset{H_0}{\sim} \mathcal{T}(n-p-1)$$
#
# Au niveau $\delta$, on rejette $H_0$ si $|T_n^k| > t_{1-\delta/2}$.

# %% [markdown]
# Le dénominateur est l'**erreur type** de $A_k$. Avec le vrai $\sigma^2$, le rapport suivrait sous $H_0$ une loi $\mathcal{N}(0, 1)$. La loi de Student, un peu plus étalée, tient compte de l'incertitude sur $S^2$ : cet estimateur est indépendant de $A_k$, et $(n-p-1)\,S^2/\sigma^2$ suit une loi $\chi^2(n-p-1)$.
#
# ### Le test d'IL6, à la main
#
# Refaisons une ligne du tableau. Il nous faut cette fois l'inverse elle-même, que donne `np.linalg.inv`. Python compte à partir de 0 : la constante prend la place 0, et $c_{kk}$ est simplement `C[k, k]`.

# %% tags=["slide"]
X = np.column_stack([np.ones(n), immuno[signals]])
y = immuno["IFNg"].to_numpy()
C = np.linalg.inv(X.T @ X)
estimates = C @ X.T @ y
s2 = np.sum((y - X @ estimates) ** 2) / (n - p - 1)

k = 3  # IL6 (données reconstruites)
t = estimates[k] / np.sqrt(s2 * C[k, k])
print(f"estimation = {estimates[k]:.3e} ; s² = {s2:.3f}")
print(f"c_kk = {C[k, k]:.3e} ; t = {t:.3f}")

# %% [markdown]
# L'estimation du coefficient d'IL6 est à 1,742 erreur type de zéro. Est-ce beaucoup ? Dans `stats.t`, la méthode `ppf` donne les quantiles (le `qt` de R) et `sf` la probabilité de dépasser une valeur. Le test est bilatéral : la p-valeur compte les **deux** queues de la loi.

# %% tags=["slide"]
df = n - p - 1
print(f"{df} ddl ; seuil à 5 % : {stats.t.ppf(0.975, df):.3f}")
print(f"p-valeur : {2 * stats.t.sf(abs(t), df):.5f}")

# %% tags=["slide", "folded"]
grid = np.linspace(-4, 4, 801)
density = stats.t.pdf(grid, df)
figure, axes = vt.figure(notes=full.notes)
axes.plot(grid, density)
axes.fill_between(grid, density, where=abs(grid) >= t, alpha=0.4, label="p-valeur d'IL6")
thresholds = stats.t.ppf([0.025, 0.975], df)
axes.vlines(thresholds, 0, 0.2, color="black", linestyle="--", label="seuils à 5 %")
axes.set(xlabel="t", ylabel="Densité", title="La loi de la statistique sous H₀", ylim=(0, None))
axes.legend()
figure

# %% [markdown]
# La statistique n'atteint pas le seuil de 1,986. Autrement dit, l'aire colorée, 0,08484, dépasse 5 % : on ne rejette pas $H_0$. C'est bien la ligne IL6 du premier tableau.
#
# ### Exercice 2.1 · Un test à la main
#
# Un modèle à $p = 3$ variables est ajusté sur $n = 12$ observations. Sa SCR vaut 32. Le coefficient de $x_2$ est estimé à $-3$, et $c_{22} = 0{,}5$. Calculez la p-valeur de son test de Student.

# %%
# <solution>
statistic = -3 / np.sqrt(32 / 8 * 0.5)
p_value = 2 * stats.t.sf(abs(statistic), 8)
# </solution>
vt.exercise("2.1").check(p_value)

# %% [markdown] tags=["solution"]
# Il reste $12 - 3 - 1 = 8$ degrés de liberté, donc $s^2 = 4$ et l'erreur type vaut $\sqrt 2$. La p-valeur dépasse 5 %. Avec la loi normale, ou avec une seule queue, on aurait conclu le contraire.

# %% [markdown]
# ### Exercice 2.2 · Appliquer la première idée
#
# `prostate` relie un marqueur sanguin, `lpsa`, à huit mesures cliniques chez 97 patients (`- train` écarte une colonne qui n'est pas une mesure). Quelles variables la première idée garderait-elle, à 5 % ? Donnez la liste de leurs noms. Vous pouvez les lire en affichant `prostate_full`, ou les tirer de la Series `prostate_full.pvalues` : `s[s < 1]` filtre une Series `s`, et `s.index` donne ses étiquettes.

# %%
prostate = vt.load_data("prostate")
prostate_full = vt.lm("lpsa ~ . - train", prostate)
# <solution>
p_values = prostate_full.pvalues.drop("Intercept")
kept = list(p_values[p_values < 0.05].index)
# </solution>
vt.exercise("2.2").check(kept)

# %% [markdown] tags=["solution"]
# Il resterait `lcavol`, `lweight` et `svi`. Les variables `age` et `lbph` n'ont qu'un point dans le tableau : leur p-valeur est entre 5 et 10 %. Quant à la constante, on la garde toujours, quel que soit son test.

# %% [markdown] tags=["slide"]
# ## 3. Pourquoi la première idée est fausse
#
# Le test de $\alpha_k$ ne demande pas « $x_k$ est-elle liée à $Y$ ? », mais :
#
# > $x_k$ apporte-t-elle quelque chose **quand toutes les autres variables sont déjà là** ?

# %% [markdown] tags=["fragment"]
# Il permet d'en retirer **une**. Ensuite, le modèle a changé, et les autres tests sont périmés.

# %% [markdown]
# Pensez à deux témoins qui ont vu la même scène. On peut se passer du premier, puisqu'on a le second. On peut se passer du second, puisqu'on a le premier. Mais si l'on renvoie les deux, on ne sait plus rien. Des tests faits un par un ignorent ces effets conjoints.
#
# ### Sans IL1
#
# Ne retirons qu'IL1, la variable dont la p-valeur est la plus grande.

# %% tags=["slide"]
m5 = vt.lm("IFNg ~ IL12 + IL6 + IL4 + IL5", immuno)
m5

# %% [markdown]
# **IL6 est devenu significatif** : sa p-valeur passe de 0,085 à 0,011, sur les mêmes données. Son estimation a grandi et son erreur type a diminué, car il n'a plus à partager son rôle avec IL1. La première idée nous l'aurait fait perdre.
#
# ### Sans IL1 ni IL6
#
# Retirons maintenant IL6 aussi, comme le demandait la première idée.

# %% tags=["slide"]
m4 = vt.lm("IFNg ~ IL12 + IL4 + IL5", immuno)
m4

# %% [markdown]
# Cette fois, **c'est IL5 qui devient significatif** (de 0,147 à 0,035).
#
# ### Trois modèles, trois verdicts
#
# Mettons les p-valeurs des trois modèles côte à côte ; l'indice du nom compte les coefficients, constante comprise.

# %% tags=["slide", "folded"]
models = {"M6 (complet)": full, "M5 (sans IL1)": m5, "M4 (sans IL1 ni IL6)": m4}
comparison = pd.DataFrame({name: fit.pvalues for name, fit in models.items()}).loc[signals]
comparison.columns.name = "p-valeurs (données reconstruites)"
comparison.map("{:.4f}".format, na_action="ignore").fillna("")

# %% [markdown] tags=["fragment"]
# Une variable n'est pas significative en soi : elle l'est **dans un modèle**.

# %% [markdown]
# > **Si vous avez le polycopié.** Il imprime ces trois modèles avec sept chiffres. Les voici, tirés des attributs `params`, `bse`, `tvalues` et `pvalues`. Nos données étant reconstruites, le dernier chiffre peut différer.

# %% tags=["folded"]
for name, fit in models.items():
    columns = {"estimation": fit.params, "erreur type": fit.bse, "t": fit.tvalues, "p": fit.pvalues}
    print(name, pd.DataFrame(columns).to_string(float_format="{:.6e}".format), "", sep="\n")

# %% [markdown]
# ### D'autres retraits
#
# Le widget réajuste le modèle à chaque clic. Le graphique montre le déplacement de chaque p-valeur depuis le modèle complet ; à gauche du trait pointillé, le test est significatif.

# %% [markdown] tags=["slide"]
# ### Prédisez, puis essayez
#
# 1. IL1 semble inutile. Que deviendra sa p-valeur si vous décochez IL6 ? Et si vous décochez aussi IL5 ?
# 2. Existe-t-il plusieurs modèles à trois signaux dont **tous** les tests sont significatifs ?
# 3. La p-valeur d'IL12 bougera-t-elle autant que les autres ?

# %% tags=["slide", "output-only", "folded"]
# Le widget, et les modèles que montre sa version imprimée.
examples = {
    "Complet": signals,
    "Sans IL6": ["IL12", "IL1", "IL4", "IL5"],
    "Sans IL6 ni IL5": ["IL12", "IL1", "IL4"],
    "Sans IL1 ni IL5": ["IL12", "IL6", "IL4"],
}
vt.explore(full, criteria=[], examples=examples)

# %% [markdown]
# Sans IL6, la p-valeur d'IL1 tombe de 0,544 à 0,052 ; sans IL5 non plus, à 0,027. À côté d'IL12 et d'IL4, on peut donc mettre IL1, IL6 **ou** IL5 : chacun des trois est alors significatif, et les étoiles ne disent pas lequel choisir. IL12, lui, reste très significatif partout. Nous verrons qu'il est peu corrélé aux autres signaux.

# %% [markdown] tags=["slide"]
# ### Tester plusieurs retraits à la fois
#
# Retirer IL1, IL6 et IL5, c'est supposer que leurs trois coefficients sont nuls **ensemble**. Cela se teste, par un test de Fisher :
#
# $$F = \frac{\big(SCR(M_{q+1}) - SCR(M_{p+1})\big)/(p-q)}{SCR(M_{p+1})/(n-p-1)} \underset{H_0}{\sim} \mathcal{F}(p-q,\ n-p-1),$$
#
# où le petit modèle garde $q$ des $p$ variables : il est **emboîté** dans le grand.

# %% tags=["slide"]
vt.anova(vt.lm("IFNg ~ IL12 + IL4", immuno), full)

# %% [markdown] tags=["fragment"]
# Dans le modèle complet, aucun des trois n'est significatif séparément. **Ensemble, ils le sont** : la p-valeur vaut 0,011.

# %% [markdown]
# Le modèle de la première idée est donc rejeté par les données mêmes qui l'ont suggéré. Le test global de la leçon 1 était le cas $q = 0$ de cette formule. À l'autre extrémité, quand on ne retire que $x_k$, on retrouve le test de Student : $F = (T_n^k)^2$, avec la même p-valeur.
#
# ### Exercice 2.3 · Et sur `prostate` ?
#
# Testez le retrait simultané de toutes les variables que la première idée écartait à l'exercice 2.2. Donnez la p-valeur, recopiée du tableau de `vt.anova` ou tirée de sa colonne `"p_value"`, dont `.iloc[-1]` donne la dernière valeur.

# %%
# <solution>
small = vt.lm("lpsa ~ lcavol + lweight + svi", prostate)
joint_p_value = vt.anova(small, prostate_full)["p_value"].iloc[-1]
# </solution>
vt.exercise("2.3").check(joint_p_value)

# %% [markdown] tags=["solution"]
# Cette fois, la p-valeur est grande : rien ne s'oppose au retrait des cinq variables. La première idée tombe parfois juste, mais les tests de Student, à eux seuls, ne permettaient pas de le savoir.

# %% [markdown] tags=["slide"]
# ## 4. La colinéarité
#
# > Des variables explicatives sont **colinéaires** quand l'une d'elles est presque une combinaison linéaire des autres.
#
# Le cas classique : $x_1$ et $x_2$ sont très corrélées entre elles, et toutes deux corrélées à $y$.

# %% [markdown]
# C'est la colinéarité qui rend les tests si dépendants du modèle. Pour l'observer à l'état pur, simulons 50 observations dont nous connaissons le vrai modèle, $Y_i = 0{,}5\,x_{1,i} + 0{,}5\,x_{2,i} + E_i$. Les **deux** variables sont utiles, et `rho` règle leur corrélation.

# %% tags=["slide"]
twins = vt.simulate(50, 2, coef=[0.5, 0.5], rho=0.97, seed=0)
vt.pairs(twins)

# %% [markdown]
# `vt.pairs` trace un nuage par paire de variables : dans chaque case, l'abscisse est la variable de la colonne, et l'ordonnée celle de la ligne. Les points de `x1` et `x2` sont presque alignés, et `y` croît avec chacune. Régressons `y` sur chacune, puis sur les deux.

# %% tags=["slide", "folded"]
rows = []
for formula in ("y ~ x1", "y ~ x2", "y ~ x1 + x2"):
    fit = vt.lm(formula, twins)
    rows += [(formula, x, fit.params[x], fit.bse[x], f"{fit.pvalues[x]:.2g}") for x in fit.terms]
headers = ["Modèle (données simulées)", "Variable", "Estimation", "Erreur type", "p-valeur"]
pd.DataFrame(rows, columns=headers).set_index(headers[:2]).round(2)

# %% [markdown] tags=["fragment"]
# Seule, chaque variable est très significative. Ensemble, **aucune ne l'est**. Faut-il garder $x_1$, ou $x_2$ ?

# %% [markdown]
# Ce sont nos deux témoins, et la première idée les renverrait tous les deux. Regardez les erreurs types : elles sont plus de quatre fois plus grandes dans le modèle à deux variables. Comme $x_1$ et $x_2$ varient toujours ensemble, les données disent que l'une au moins est utile, sans pouvoir dire laquelle. Seule, chacune reçoit d'ailleurs l'effet des deux : son estimation est plus proche de 1 que de 0,5.
#
# Retenez-en qu'**un test non significatif ne prouve pas qu'un coefficient est nul**. Ici, nous savons qu'aucun ne l'est.

# %% [markdown] tags=["slide"]
# ## 5. Voir les corrélations

# %% tags=["fragment", "output-only"]
vt.pairs(immuno)

# %% [markdown]
# Revenons à `immuno`. La première ligne montre IFNg en fonction de chaque signal ; les autres, les signaux entre eux. C'est là que l'on cherche la colinéarité. Aucun nuage n'est aussi étroit que celui de `x1` et `x2`. En revanche, IL12, IL1 et IL6 sont tassés près de zéro, avec quelques valeurs énormes, qui peuvent à elles seules faire une corrélation : voilà pourquoi on regarde les nuages avant les nombres. (Ces points sont reconstruits : leurs corrélations sont celles de l'expérience, pas leur disposition.)
#
# Résumons maintenant chaque nuage par son coefficient de corrélation $r$. La méthode `immuno.corr()` en donne la matrice, et `vt.corrplot` la dessine.

# %%
immuno.corr().round(2)  # données reconstruites

# %% tags=["slide", "output-only"]
vt.corrplot(immuno)

# %% [markdown]
# Sur la figure, chaque corrélation apparaît deux fois : par un disque au-dessus de la diagonale (bleu si elle est positive, orange sinon, d'autant plus gros qu'elle est forte), et par sa valeur au-dessous, parfois accompagnée d'étoiles.
#
# - **La première colonne** relie la réponse aux signaux : IL12 vient en tête (0,38), devant IL4 (0,24) et IL6 (0,21).
# - **Le reste** relie les signaux entre eux. Deux paires ressortent : IL1 et IL6 (0,61), puis IL4 et IL5 (0,48).
#
# La section 3 s'éclaire. IL1 et IL6 se masquent l'un l'autre. IL5 est corrélé à IL6 (−0,30), et reprend une partie de son rôle quand on le retire. IL12 n'est lié qu'à IL5, et faiblement (−0,23).

# %% [markdown] tags=["slide"]
# ### D'où viennent les étoiles ?
#
# Du **test de corrélation**, dont l'hypothèse $H_0$ est que la vraie corrélation $\rho$ est nulle. Pour des données gaussiennes,
#
# $$T = \frac{r\,\sqrt{n-2}}{\sqrt{1-r^2}} \underset{H_0}{\sim} \mathcal{T}(n-2).$$
#
# C'est exactement le test de Student de la pente, dans la régression **simple** d'une variable sur l'autre.

# %% tags=["slide"]
n = len(immuno)
r = immuno["IFNg"].corr(immuno["IL6"])
t = r * np.sqrt(n - 2) / np.sqrt(1 - r**2)
test = stats.pearsonr(immuno["IFNg"], immuno["IL6"])
simple = vt.lm("IFNg ~ IL6", immuno)

print(f"r = {r:.3f} ; t = {t:.3f}")
print(f"À la main         : {2 * stats.t.sf(abs(t), n - 2):.4f}")
print(f"Avec scipy        : {test.pvalue:.4f}")
print(f"Régression simple : {simple.pvalues['IL6']:.4f}")

# %% [markdown]
# Les trois calculs donnent la même p-valeur, 0,0336, d'où une étoile. Ne la confondez pas avec celle du modèle complet (0,085) : le test de corrélation **ignore** les autres variables, celui du modèle complet en **tient compte**. Trier les variables sur leur corrélation avec la réponse ne vaut donc pas mieux que la première idée. IL5, sans étoile ici, est significatif dans $M_4$.
#
# ### Exercice 2.4 · Une étoile n'est pas une forte corrélation
#
# Avec $n = 1000$ observations, à partir de quelle valeur de $|r|$ une corrélation est-elle significative à 5 % ? Trouvez le seuil de $T$, puis isolez $r$ dans la formule. Donnez au moins trois chiffres significatifs.

# %%
# <solution>
threshold = stats.t.ppf(0.975, 998)
smallest_r = threshold / np.sqrt(998 + threshold**2)
# </solution>
vt.exercise("2.4").check(smallest_r)

# %% [markdown] tags=["solution"]
# De $t^2 (1 - r^2) = r^2 (n-2)$, on tire $|r| = t / \sqrt{n - 2 + t^2}$, soit à peine plus de 6 centièmes. Sur un grand échantillon, un lien minuscule obtient son étoile. Pour juger de la colinéarité, regardez la valeur de $r$, pas les étoiles.

# %% [markdown] tags=["slide"]
# ## 6. Les effets de la colinéarité
#
# 1. La **variance** des estimateurs peut devenir très grande.
# 2. Les **tests** de Student manquent alors des variables utiles, que l'on retire à tort.
# 3. Les estimations sont **instables** : ajouter ou retirer une variable change la valeur des autres coefficients, et parfois leur signe.

# %% [markdown]
# La variance d'un estimateur décrit ce qui se passerait si l'on recommençait l'expérience. Avec des données simulées, on peut le faire. Le widget reprend le vrai modèle de la section 4 et tire 400 fois le bruit ; chaque point du graphique de droite est le couple d'estimations obtenu sur un échantillon. Le VIF qu'il affiche sera défini à la section 7.

# %% [markdown] tags=["slide"]
# ### Prédisez, puis essayez
#
# 1. Quand $\rho$ passe de 0 à 0,98, le nuage des estimations va-t-il se déplacer, grossir, s'allonger ?
# 2. À $\rho = 0{,}98$, le test global sera-t-il encore significatif ? Et les tests de Student ? Cherchez un échantillon où un coefficient est négatif.
# 3. Gardez $\rho = 0{,}98$. Suffit-il d'avoir plus d'observations ?

# %% tags=["slide", "output-only"]
Collinearity()

# %% [markdown]
# Le nuage reste centré sur les vraies valeurs : la colinéarité ne crée **pas de biais**. Mais il s'étire le long de la droite $\alpha_1 + \alpha_2 = 1$ : quand une estimation est trop grande, l'autre est trop petite d'autant. L'écart type de chacune passe de 0,143 à 0,718, alors que leur somme reste très bien estimée. Le test global rejette donc toujours, tandis que dans 80 % des échantillons aucun test de Student n'est significatif. Pour la même raison, les **prédictions** restent bonnes, tant que les nouvelles observations ont elles aussi $x_1 \approx x_2$.
#
# Avec $n = 1000$, le nuage garde sa forme mais rétrécit, et les tests retrouvent les variables. La colinéarité est un manque d'information, que davantage de données peut combler.
#
# ### Exercice 2.5 · Un signe qui se retourne
#
# Revenons à `prostate`. Une des huit mesures est **significative** dans sa régression simple, et son coefficient prend pourtant le **signe opposé** dans `prostate_full`. Laquelle ? Donnez son nom entre guillemets. Inutile d'ajuster huit modèles : la pente d'une régression simple a le signe de la corrélation, et la même p-valeur.

# %%
measures = prostate.drop(columns="train")  # le tableau sans cette colonne
# <solution>
flipped = []
for name in measures.columns.drop("lpsa"):
    simple = vt.lm(f"lpsa ~ {name}", measures)
    if simple.pvalues[name] < 0.05 and simple.params[name] * prostate_full.params[name] < 0:
        flipped.append(name)
# </solution>
vt.exercise("2.5").check(flipped)

# %% [markdown] tags=["solution"]
# C'est `lcp`, qui mesure le franchissement de la capsule de la prostate par la tumeur. Elle est nettement corrélée au volume de la tumeur, `lcavol`, dont elle reçoit l'effet quand elle est seule. Une fois les autres mesures fixées, son coefficient est négatif, et n'est plus significatif : ce signe ne s'interprète pas. `age` change aussi de signe, mais sa régression simple n'est pas significative.

# %% [markdown] tags=["slide"]
# ## 7. Mesurer la colinéarité : le VIF
#
# Régressons $x_k$ sur les **autres variables explicatives**, sans $Y$. Notons $R_k^2$ le $R^2$ obtenu et $u$ les résidus : c'est la part de $x_k$ que les autres ignorent.
#
# $$\sum_i u_i^2 = (1 - R_k^2)\, SCT_k, \qquad SCT_k = \sum_i (x_{k,i} - \bar x_k)^2.$$

# %% [markdown]
# Le coefficient de $x_k$ ne dépend que de cette part : c'est la pente de la régression de $Y$ sur $u$ seul. Constatons-le pour IL6, dont le coefficient dans le modèle complet est rappelé à droite.

# %%
u = smf.ols("IL6 ~ IL12 + IL1 + IL4 + IL5", immuno).fit().resid  # données reconstruites
slope = (u @ immuno["IFNg"]) / (u @ u)
print(f"Pente sur u : {slope:.3e} ; modèle complet : {full.params['IL6']:.3e}")

# %% [markdown]
# Ce n'est pas une coïncidence. Les équations des moindres carrés (leçon 1) s'écrivent $X^\top(Y - X\hat\theta) = 0$ : les résidus d'une régression sont **orthogonaux** à la constante et à chacune de ses variables, c'est-à-dire que leur produit scalaire avec elles est nul. Écrivons le modèle complet ajusté, $Y = B + \sum_j A_j x_j + \hat E$, où $B$ estime la constante et $\hat E$ contient les résidus, et faisons le produit scalaire de chaque terme avec $u$.
#
# - La constante et les $x_j$, pour $j \neq k$, donnent 0 : $u$ est le résidu d'une régression sur ces variables.
# - $\hat E$ donne 0 : il est orthogonal aux colonnes de $X$, dont $u$ est une combinaison.
# - $x_k$ donne $\sum_i u_i^2$ : il est la somme de $u$ et d'une combinaison des autres colonnes.
#
# Il reste $\sum_i u_i Y_i = A_k \sum_i u_i^2$. Comme les $Y_i$ sont indépendantes et de variance $\sigma^2$, le membre de gauche a pour variance $\sigma^2 \sum_i u_i^2$, d'où celle de $A_k$.

# %% [markdown] tags=["slide"]
# ### La variance d'un coefficient
#
# $$A_k = \frac{\sum_i u_i Y_i}{\sum_i u_i^2} \qquad\text{donc}\qquad \operatorname{Var}(A_k) = \frac{\sigma^2}{\sum_i u_i^2}$$

# %% [markdown] tags=["fragment"]
# $$\operatorname{Var}(A_k) = \sigma^2 c_{kk} = \frac{\sigma^2}{SCT_k} \times \frac{1}{1 - R_k^2}$$

# %% [markdown] tags=["fragment"]
# > Le **facteur d'inflation de la variance** est $\mathrm{VIF}_k = \dfrac{1}{1 - R_k^2}$.
# >
# > La colinéarité multiplie l'erreur type par $\sqrt{\mathrm{VIF}_k}$.

# %% [markdown]
# Le premier facteur, $\sigma^2 / SCT_k$, est la variance qu'aurait $A_k$ si $x_k$ n'était corrélée à aucune autre variable : le VIF vaut alors 1, son minimum. Avec deux variables, $R_k^2 = r^2$ ; pour $\rho = 0{,}98$, le VIF vaut environ 25, d'où des écarts types cinq fois plus grands. Enfin, si $x_k$ est *exactement* une combinaison des autres, le VIF est infini : $X^\top X$ n'est plus inversible, et `vt.lm`, comme R, met une colonne de côté.
#
# ### Les VIF d'`immuno`
#
# Calculons le VIF d'IL6, et vérifions que la formule redonne le $c_{kk}$ de la section 2.

# %% tags=["slide"]
r2 = smf.ols("IL6 ~ IL12 + IL1 + IL4 + IL5", immuno).fit().rsquared
vif = 1 / (1 - r2)
sct = np.sum((immuno["IL6"] - immuno["IL6"].mean()) ** 2)
print(f"R² = {r2:.3f} ; VIF = {vif:.3f} ; racine du VIF = {np.sqrt(vif):.2f}")
print(f"VIF / SCT = {vif / sct:.3e} ; c_kk = {C[3, 3]:.3e}")

# %% [markdown]
# Les quatre autres signaux expliquent 40 % de la variance d'IL6, ce qui multiplie son erreur type par 1,29. `vt.vif` fait ce calcul pour chaque variable d'un modèle.

# %% tags=["slide", "output-only"]
vt.vif(full)

# %% [markdown] tags=["fragment"]
# On s'inquiète d'ordinaire au-delà de 5 ou de 10. Ce ne sont que des repères : ici, un VIF de 1,66 a suffi à masquer IL6.

# %% [markdown]
# ### Exercice 2.6 · Trouvez l'erreur
#
# Dans `swiss` (leçon 0), on explique `Fertility` par les cinq autres colonnes. Une camarade calcule le VIF d'`Education` dans ce modèle :
#
# ```python
# formula = "Education ~ Fertility + Agriculture + Examination + Catholic + Infant.Mortality"
# education_vif = 1 / (1 - vt.lm(formula, swiss).rsquared ** 2)
# ```
#
# Son calcul contient **deux** erreurs. Corrigez-les, sans utiliser `vt.vif`.

# %%
swiss = vt.load_data("swiss")
# <solution>
formula = "Education ~ Agriculture + Examination + Catholic + Infant.Mortality"
education_vif = 1 / (1 - vt.lm(formula, swiss).rsquared)
# </solution>
vt.exercise("2.6").check(education_vif)

# %% [markdown] tags=["solution"]
# La réponse `Fertility` n'a rien à faire dans cette régression : le VIF ne dépend que des variables explicatives, et pourrait se calculer avant de mesurer $Y$. Et `rsquared` est déjà un carré.

# %% [markdown]
# ### Exercice 2.7 · Votre fonction VIF
#
# Écrivez `all_vifs(data, response)`, qui renvoie un dictionnaire associant son VIF à chaque colonne de `data` autre que `response`. N'utilisez pas `vt.vif`. Votre fonction sera essayée sur d'autres données. Deux outils vous serviront : `data.drop(columns=response)` retire une colonne, et `f"{name} ~ ."` construit une formule à partir du nom contenu dans `name` (pour `vt.lm`, car `smf.ols` ne comprend pas le point).


# %%
def all_vifs(data, response):
    # <solution>
    predictors = data.drop(columns=response)
    vifs = {}
    for name in predictors.columns:
        vifs[name] = 1 / (1 - vt.lm(f"{name} ~ .", predictors).rsquared)
    return vifs
    # </solution>


vt.exercise("2.7").check(all_vifs)

# %% [markdown] tags=["solution"]
# Une fois la réponse retirée du tableau, le point de la formule désigne exactement les autres variables explicatives. Il faut une régression par variable.

# %% [markdown] tags=["slide"]
# ## 8. Un cas extrême, et réel
#
# `cement` : la chaleur `y` dégagée par 13 ciments, selon les pourcentages `x1` à `x4` de leurs constituants.

# %% tags=["fragment", "output-only"]
cement = vt.load_data("cement")
cement_full = vt.lm("y ~ .", cement)
cement_full

# %% [markdown]
# Le modèle explique 98 % de la variance, le test global est écrasant, et **aucune** variable n'est significative à 5 %. La première idée ne garderait rien ! Ce contraste est le symptôme le plus net de la colinéarité. Cherchons-en la cause.

# %%
cement.corr().round(2)

# %% tags=["slide", "output-only"]
vt.corrplot(cement)

# %% tags=["slide"]
vt.vif(cement_full)

# %% [markdown]
# ### Une relation à quatre
#
# Les corrélations désignent deux paires : `x2` et `x4` (−0,97), `x1` et `x3` (−0,82). Mais les VIF, de 38 à 283, sont bien pires qu'elles ne l'annoncent : à elle seule, une corrélation de −0,82 donnerait un VIF voisin de 3. C'est qu'une corrélation ne regarde que deux variables, alors qu'ici la relation en lie quatre. Additionnons-les, ligne par ligne (`axis=1`) :

# %% tags=["slide"]
cement[["x1", "x2", "x3", "x4"]].sum(axis=1).tolist()

# %% [markdown] tags=["fragment"]
# Les pourcentages font toujours entre 95 et 99 : trois d'entre eux donnent presque le quatrième. **Le VIF voit une relation entre plusieurs variables, que les corrélations deux à deux ne montrent pas.**

# %% [markdown] tags=["slide"]
# ### Prédisez, puis essayez
#
# 1. Si vous décochez `x4`, le $R^2$ va-t-il beaucoup baisser ? Que deviendront les erreurs types ?
# 2. Recochez `x4` et décochez `x2`. Le coefficient de `x3` gardera-t-il son signe ?

# %% tags=["slide", "output-only"]
examples = {"Complet": "x1 + x2 + x3 + x4", "Sans x4": "x1 + x2 + x3", "Sans x2": "x1 + x3 + x4"}
vt.explore(cement_full, criteria=["r2"], examples=examples)

# %% [markdown]
# Sans `x4`, le $R^2$ passe de 0,9824 à 0,9823 : on n'a presque rien perdu. L'erreur type de `x2` tombe de 0,724 à 0,044, et `x1` et `x2` deviennent très significatives. Sans `x2`, l'ajustement est presque aussi bon (0,9813), mais le coefficient de `x3` vaut −0,41 au lieu de 0,25 dans le modèle sans `x4`. Les trois effets de la section 6 sont réunis.
#
# Faut-il alors retirer les variables de grand VIF ? Pas d'office : le VIF ignore la réponse, et ne dit donc pas si une variable est utile. `x2` a un VIF de 254, et c'est la plus significative dès que `x4` est partie. Le VIF pose un diagnostic ; il ne choisit pas le modèle.

# %% [markdown] tags=["slide"]
# ## 9. Une deuxième idée : comparer des modèles
#
# Pour retenir $q$ variables parmi $p$, ne jugeons plus des variables une à une, mais des **modèles entiers**.
#
# - S'ils sont **emboîtés** (toutes les variables de l'un sont dans l'autre), le test de Fisher les départage.
# - Sinon, comme $x_1$ seule contre $x_2$ seule, il faut un **critère**.

# %% [markdown]
# ### Exercice 2.8 · Où le test de Fisher s'arrête
#
# Voici quatre modèles pour IFNg. Une seule paire peut être départagée par un test de Fisher. Laquelle ? Répondez par deux lettres, par exemple `"AB"`.
#
# | Modèle | Variables |
# |:--|:--|
# | A | IL12, IL6 |
# | B | IL12, IL1, IL4 |
# | C | IL4, IL5 |
# | D | IL1, IL6, IL4, IL5 |

# %%
# <solution>
pair = "CD"
# </solution>
vt.exercise("2.8").check(pair)

# %% [markdown] tags=["solution"]
# On obtient C en annulant deux coefficients de D. Être plus petit ne suffit pas : A et B contiennent IL12, absent de D. Cinq paires sur six échappent ainsi au test.

# %% [markdown] tags=["slide"]
# ### Deux méthodes de recherche
#
# Un critère donne une note à chaque modèle : $R^2$ ajusté, AIC ou BIC (leçons 3 à 5). Reste à trouver le mieux noté.
#
# | Méthode | Principe | Leçon |
# |:--|:--|--:|
# | **Recherche exhaustive** | noter les $2^p$ modèles | 3 |
# | **Sélection pas à pas** | changer une variable à la fois, et tout recalculer | 6 |

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - Le test de Student juge une variable **en présence des autres**.
# - On ne retire jamais d'un coup les variables non significatives sur la foi de ces tests.
# - La colinéarité gonfle les variances et déstabilise les estimations, sans les biaiser.
# - $\mathrm{VIF}_k = 1/(1 - R_k^2)$ la mesure.
# - Pour sélectionner, on compare des **modèles**.

# %% [markdown]
# ## L'équivalent en R
#
# ```r
# immuno <- read.csv("datasets/immuno.csv")  # données reconstruites
#
# complet <- lm(IFNg ~ ., data = immuno)
# summary(complet)$coefficients                       # tests de Student
# summary(update(complet, . ~ . - IL1))$coefficients  # sans IL1
# diag(solve(crossprod(model.matrix(complet))))       # les c_kk
# anova(lm(IFNg ~ IL12 + IL4, data = immuno), complet)
#
# pairs(immuno)                                       # ou plot(immuno)
# corrplot::corrplot.mixed(cor(immuno))
# cor.test(immuno$IFNg, immuno$IL6)
# car::vif(complet)
# ```
#
# Les paquets `corrplot` et `car` s'installent avec `install.packages`. Attention : `corrplot.mixed` reçoit la matrice des corrélations, alors que `vt.corrplot` reçoit les données, dont il a besoin pour calculer les étoiles.
#
# ## Quiz

# %%
vt.quiz("2")
