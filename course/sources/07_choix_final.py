# %% [markdown] tags=["slide"]
# # Leçon 7 · Le choix final
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - départager deux modèles emboîtés par un test de Fisher ;
# - vérifier les hypothèses sur les résidus ;
# - rédiger une conclusion qui n'en dit pas trop ;
# - mener une sélection complète sur des données réelles.

# %% [markdown]
# **Prérequis :** la recherche exhaustive (leçon 3), l'AIC et le BIC (leçon 5), la sélection pas à pas (leçon 6). **Durée :** 90 minutes, dont la moitié pour l'étude de la section 6. La section 7 peut se faire chez vous.

# %%
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

import varsel_teach as vt

immuno = vt.load_data("immuno")  # données reconstruites : voir la leçon 1

# %% [markdown] tags=["slide"]
# ## 1. Deux finalistes
#
# Les recherches pas à pas ont désigné deux modèles. **Lequel remettre aux immunologistes ?**

# %% tags=["fragment", "folded"]
# Les huit recherches de la leçon 6.
searches = {
    "ascendante": ("forward", "null"),
    "descendante": ("backward", "full"),
    "deux sens, de M1": ("both", "null"),
    "deux sens, du complet": ("both", "full"),
}
results = pd.DataFrame(index=list(searches), columns=["AIC", "BIC"])
for label, (direction, start) in searches.items():
    for name in results.columns:
        path = vt.step("IFNg ~ .", immuno, direction=direction, criterion=name, start=start)
        results.loc[label, name] = ", ".join(sorted(path.terms))
results.rename_axis(columns="immuno (reconstruit)")

# %% [markdown]
# Quel que soit le chemin, l'AIC garde IL5 et le BIC l'écarte. L'enjeu est concret : chaque signal retenu demandera une expérience de validation coûteuse. Un algorithme propose des candidats ; c'est à vous de les examiner.

# %% tags=["slide"]
aic_model = vt.lm("IFNg ~ IL12 + IL4 + IL6 + IL5", immuno)
aic_model

# %% [markdown]
# Le coefficient d'IL5 n'est pas significativement différent de zéro, même au risque de 10 % (p-valeur de 0,147). Il vaut $-2{,}229 \times 10^{-4}$ pour une erreur type de $1{,}525 \times 10^{-4}$ : on n'est même pas sûr de son signe, ce qui le rend difficile à interpréter.

# %% tags=["slide"]
bic_model = vt.lm("IFNg ~ IL12 + IL4 + IL6", immuno)
bic_model

# %% [markdown]
# Sans IL5, les trois coefficients sont positifs et significatifs. On perd peu : le $R^2$ passe de 0,3007 à 0,2850, et l'écart type résiduel de 1,229 à 1,236. Le `summary` de R affiche aussi les quantiles des résidus ; les voici.

# %% tags=["folded"]
# Les quantiles des résidus.
residuals = pd.DataFrame({"modèle AIC": aic_model.resid, "modèle BIC": bic_model.resid})
quantiles = residuals.quantile([0, 0.25, 0.5, 0.75, 1]).round(4)
quantiles.index = ["Minimum", "1er quartile", "Médiane", "3e quartile", "Maximum"]
quantiles.T.rename_axis(columns="immuno (reconstruit)")

# %% [markdown]
# Les deux modèles se trompent à peu près autant. Les médianes sont proches de zéro et les quartiles presque symétriques ; seul le minimum, vers −4, s'éloigne nettement plus que le maximum.
#
# ### Prédisez, puis essayez
#
# Le widget part du modèle complet et le réajuste à chaque clic.

# %% [markdown] tags=["slide"]
# 1. Décochez IL1, puis IL5. Lors de quel retrait l'AIC va-t-il remonter, alors que le BIC baisse encore ?
# 2. Le coefficient d'IL12 changera-t-il beaucoup en chemin ?
# 3. Peut-on simplifier encore ? Essayez de retirer chacun des trois signaux restants.

# %% tags=["slide", "output-only"]
full = vt.lm("IFNg ~ .", immuno)
finalists = {"Complet": full.terms, "Modèle AIC": aic_model.terms, "Modèle BIC": bic_model.terms}
vt.explore(full, examples=finalists)

# %% [markdown]
# Le désaccord ne porte que sur IL5, et l'AIC ne le garde que de justesse (331,908 contre 332,134). Le coefficient d'IL12 reste voisin de $10^{-4}$ dans les trois modèles. Tout retrait supplémentaire dégrade à la fois l'AIC et le BIC.

# %% [markdown] tags=["slide"]
# ## 2. Trancher par un test de Fisher
#
# Le modèle du BIC est **emboîté** dans celui de l'AIC : on l'obtient en annulant le coefficient d'IL5.
#
# - $H_0$ : le petit modèle, à $q_0$ variables, suffit.
# - $H_1$ : il faut le grand, à $q_1$ variables.

# %% [markdown] tags=["fragment"]
# $$T_n = \frac{(SCR_0 - SCR_1)\,/\,(q_1 - q_0)}{SCR_1\,/\,(n - q_1 - 1)} \underset{H_0}{\sim} \mathcal{F}(q_1 - q_0,\ n - q_1 - 1)$$

# %% [markdown]
# C'est le test de la leçon 2. Le numérateur est la baisse de $SCR$ par coefficient ajouté. Le dénominateur estime $\sigma^2$ dans le **grand** modèle, valable sous les deux hypothèses. Si les variables ajoutées sont inutiles, le numérateur estime lui aussi $\sigma^2$, et le rapport est de l'ordre de 1. On rejette donc $H_0$ pour les **grandes** valeurs de $T_n$ : la p-valeur est l'aire à droite, que donne `stats.f.sf` (*survival function*).

# %% tags=["slide"]
gain = bic_model.ssr - aic_model.ssr
fisher = (gain / (4 - 3)) / (aic_model.ssr / (100 - 4 - 1))
tail = stats.f.sf(fisher, 1, 95)
print(f"Baisse de SCR : {gain:.3f} ; F = {fisher:.4f} ; p-valeur : {tail:.3f}")

# %% [markdown]
# `vt.anova` fait le même calcul, après avoir vérifié que les modèles sont emboîtés et ajustés sur les mêmes lignes.

# %% tags=["fragment"]
vt.anova(bic_model, aic_model)

# %% [markdown]
# On ne rejette pas $H_0$. Vous avez déjà vu cette p-valeur de 0,147 : quand une seule variable sépare les modèles, le test de Fisher **est** son test de Student, avec $F = t^2$ (ici $t = -1{,}462$). Ce n'est donc pas un argument de plus.

# %% [markdown] tags=["slide"]
# ### La décision
#
# Les deux modèles s'ajustent presque aussi bien, et l'effet d'IL5 n'est pas établi. On garde **le plus simple** :
#
# $$\mathrm{IFNg}_i = \beta + \alpha_1\,\mathrm{IL12}_i + \alpha_2\,\mathrm{IL4}_i + \alpha_3\,\mathrm{IL6}_i + E_i.$$

# %% [markdown]
# > **Si vous avez le polycopié.** Il écrit l'emboîtement dans l'autre sens, et omet $\beta$ dans le modèle final, qui a bien une constante. R y arrondit la SCR à 146.74, contre 146.73 ici.
#
# ### Une dernière vérification
#
# En retirant IL1 puis IL5, n'a-t-on pas perdu, au total, quelque chose d'important ? Comparons le modèle retenu au modèle complet. Deux coefficients sont testés à la fois, ce qu'un test de Student ne sait pas faire.

# %% tags=["slide"]
gain = bic_model.ssr - full.ssr
fisher = (gain / (5 - 3)) / (full.ssr / (100 - 5 - 1))
tail = stats.f.sf(fisher, 2, 94)
print(f"Baisse de SCR : {gain:.4f} ; F = {fisher:.4f} ; p-valeur : {tail:.4f}")
vt.anova(full, bic_model)

# %% [markdown]
# La p-valeur, 0,2921, dépasse 5 % : le modèle complet n'est pas significativement meilleur. Nous avons donné le grand modèle en premier, d'où les signes moins dans le tableau ; $F$ et la p-valeur ne dépendent pas de l'ordre. Attention, ne pas rejeter $H_0$ ne prouve pas qu'IL1 et IL5 sont sans effet : ces 100 expériences ne permettent pas d'en établir un.
#
# ### Exercice 7.1 · Qui est emboîté ?
#
# Un seul de ces couples peut être départagé par le test de Fisher. Donnez sa lettre. Sachez dire ce qui exclut chacun des autres : l'exercice 7.8 en dépend.
#
# | | Premier modèle | Second modèle |
# |:--|:--|:--|
# | a | `IFNg ~ IL12 + IL1` | `IFNg ~ IL12 + IL4 + IL6` |
# | b | `IFNg ~ IL5 + IL4 + IL1` | `IFNg ~ IL1 + IL5` |
# | c | `IFNg ~ IL12` | `log(IFNg) ~ IL12 + IL4` |
# | d | `IFNg ~ IL12 + IL6` | `IFNg ~ IL12 + IL1` |

# %%
# <solution>
pair = "b"
# </solution>
vt.exercise("7.1").check(pair)

# %% [markdown] tags=["solution"]
# Dans le couple b, il suffit d'annuler le coefficient d'IL4. Les couples a et d peuvent se comparer par l'AIC ou le BIC. Le couple c ne le peut même pas : la réponse n'est pas la même.

# %% [markdown]
# ### Exercice 7.2 · Trouvez l'erreur
#
# Sur 40 observations, un camarade compare un modèle à 3 variables à un modèle à 6 variables qui le contient. Il trouve $F = 3{,}2$, ce qui est juste, puis écrit :
#
# ```python
# p_value = stats.f.cdf(3.2, 3, 36)
# ```
#
# Corrigez ses **deux** erreurs.

# %%
# <solution>
p_value = stats.f.sf(3.2, 6 - 3, 40 - 6 - 1)
# </solution>
vt.exercise("7.2").check(p_value)

# %% [markdown] tags=["solution"]
# `cdf` donne l'aire à gauche. Et les degrés de liberté du dénominateur sont ceux du grand modèle, 33. La p-valeur est inférieure à 5 % : sa conclusion s'inverse.

# %% [markdown]
# ### Exercice 7.3 · Votre test de Fisher
#
# Écrivez `nested_test(data, small, large)`, qui reçoit deux formules emboîtées et renvoie la **p-valeur** du test, sans `vt.anova`. Un modèle ajusté donne sa $SCR$ par `.ssr`, et ses degrés de liberté résiduels par `.df_resid`.


# %%
def nested_test(data, small, large):
    # <solution>
    fit0, fit1 = smf.ols(small, data).fit(), smf.ols(large, data).fit()
    df = fit0.df_resid - fit1.df_resid
    fisher = ((fit0.ssr - fit1.ssr) / df) / (fit1.ssr / fit1.df_resid)
    return stats.f.sf(fisher, df, fit1.df_resid)
    # </solution>


vt.exercise("7.3").check(nested_test)

# %% [markdown] tags=["solution"]
# La différence des degrés de liberté résiduels compte les coefficients testés. Elle reste juste avec un facteur, qui en apporte plusieurs.

# %% [markdown] tags=["slide"]
# ## 3. Vérifier les résidus
#
# Critères et tests supposent $E_i \overset{iid}{\sim} \mathcal{N}(0, \sigma^2)$. Le meilleur des modèles comparés peut très bien être **faux**.
#
# | Graphique | Si tout va bien |
# |:--|:--|
# | Linéarité | un nuage sans forme autour de 0 |
# | Normalité | des points sur la droite |
# | Variance constante | une tendance horizontale |
# | Points influents | aucun grand résidu à fort levier |

# %% [markdown]
# Le graphique de **linéarité** place chaque résidu face à sa valeur ajustée $\hat y_i$. Les trois autres demandent deux mots de vocabulaire. Le **levier** $h_i$, entre 0 et 1, mesure à quel point les variables explicatives de l'observation $i$ sont éloignées de celles des autres ; il vaut en moyenne $(q+1)/n$. Le **résidu standardisé** est le résidu divisé par son écart type estimé, $S\sqrt{1-h_i}$ : environ 95 % d'entre eux devraient tomber entre −2 et 2.
#
# Le graphique de **normalité** range ces résidus par ordre croissant, et place chacun face à la valeur qu'une loi normale donnerait au même rang. Celui de la **variance** ne garde que leur taille (la racine de leur valeur absolue), face à $\hat y_i$. Celui des **points influents** les place face à leur levier.
#
# ### Quatre défauts à reconnaître
#
# Pour reconnaître un défaut, il faut l'avoir déjà vu. Simulons quatre jeux de données qui en ont chacun un, et ajustons-leur une droite.

# %% tags=["folded"]
# Quatre jeux de données simulées.
generator = np.random.default_rng(0)
x, noise = generator.uniform(0, 4, size=120), generator.normal(size=120)
flawed = {
    "Linéarité : une courbure": (x, x**2 + noise / 2),
    "Normalité : une queue qui décolle": (x, x + np.exp(noise)),
    "Variance : un nuage qui monte": (x, 3 * x + x * noise),
    "Influence : un point isolé": (np.append(x, 12), np.append(x + noise, 2)),
}
fits = [vt.lm("y ~ x", pd.DataFrame({"x": a, "y": b})) for a, b in flawed.values()]

# %% tags=["slide", "folded"]
# Pour chacun, le graphique qui révèle son défaut.
curved, skewed, funnel, pulled = fits
normal = stats.norm.ppf((np.arange(120) + 0.5) / 120)
r = [fit.get_influence().resid_studentized_internal for fit in fits]  # résidus standardisés
panels = [
    (curved.fittedvalues, curved.resid, "Valeurs ajustées", "Résidus"),
    (normal, np.sort(r[1]), "Quantiles de la loi normale", "Résidus standardisés"),
    (funnel.fittedvalues, np.sqrt(abs(r[2])), "Valeurs ajustées", "√|résidus standardisés|"),
    (pulled.get_influence().hat_matrix_diag, r[3], "Levier", "Résidus standardisés"),
]
figure, grid = vt.figure(2, 2, size=(9, 5.4), notes="Données simulées.")
for axes, title, (across, up, xlabel, ylabel) in zip(grid.flat, flawed, panels, strict=True):
    axes.plot(across, up, ".")
    axes.set(title=title, xlabel=xlabel, ylabel=ylabel)
grid[0, 1].axline((0, 0), slope=1, color="grey")
figure

# %% [markdown]
# - **Une courbure** : le modèle se trompe toujours dans le même sens aux mêmes endroits. Transformez une variable, ou ajoutez son carré.
# - **Une queue qui décolle** de la droite : les grands résidus sont trop grands pour une loi normale. Le logarithme de la réponse corrige souvent cette asymétrie.
# - **Un nuage qui monte** : la dispersion grandit avec la valeur ajustée. Sur le graphique de linéarité, les résidus s'ouvriraient en **entonnoir**. Les erreurs types sont faussées ; là encore, pensez au logarithme.
# - **Un point isolé**, à fort levier et à grand résidu : il tire la droite à lui seul. Vérifiez la donnée, puis refaites l'analyse sans lui pour mesurer son poids.
#
# Aucun de ces graphiques ne vérifie l'**indépendance** : elle se juge sur la façon dont les données ont été recueillies.
#
# ### Les résidus du modèle retenu
#
# La méthode `plot` d'un modèle trace les quatre graphiques.

# %% tags=["slide", "output-only"]
bic_model.plot()

# %% [markdown]
# La courbe orange est une moyenne locale ; ne la suivez pas là où les points sont rares. Là où ils sont nombreux, on ne voit ni courbure nette ni entonnoir marqué, et le graphique de normalité suit assez bien la droite. Les nombres sont des numéros de lignes. Trois d'entre elles mériteraient un coup de fil au laboratoire : la 42, dont le résidu standardisé est sous −3 ; la 51, dont le levier est énorme ; et la 66, qui cumule un fort levier et un assez grand résidu.
#
# Mais souvenez-vous : **les lignes d'`immuno` sont reconstruites**. Les coefficients et les tests sont ceux de la vraie expérience ; ces nuages de points, non. Ils vous entraînent à lire, et ne valident rien.
#
# ### Exercice 7.4 · Un diagnostic
#
# Voici de vraies données, celles de 322 joueurs de baseball. On explique leur nombre de coups sûrs en carrière (`CHits`) par leur nombre de passages à la batte (`CAtBat`).

# %%
hitters = vt.load_data("hitters")
vt.lm("CHits ~ CAtBat", hitters).plot()

# %% [markdown]
# Regardez les deux graphiques de gauche. Quel est le défaut le plus net : `"courbure"`, `"variance"` ou `"aucun"` ? Vous chiffrerez votre impression à l'exercice 7.9.

# %%
# <solution>
flaw = "variance"
# </solution>
vt.exercise("7.4").check(flaw)

# %% [markdown] tags=["solution"]
# Les résidus s'ouvrent en entonnoir, et la tendance du graphique du bas monte franchement : plus la carrière est longue, plus l'écart à la droite peut être grand. Ce mélange de petites et de grandes variances déforme aussi le graphique de normalité.

# %% [markdown] tags=["slide"]
# ## 4. Des p-valeurs trop belles
#
# Un test suppose le modèle choisi **avant** de voir les données. Or nous avons gardé ces variables **parce qu'elles s'ajustaient bien**.
#
# Simulons 100 études de **pur bruit**. Combien de fois le test global sera-t-il significatif à 5 %, sans sélection, puis après ?

# %% [markdown]
# La réponse ne dépend d'**aucune** des 20 variables (`coef=[]`). Dans chaque étude, nous testons d'abord le modèle complet, puis le modèle choisi par l'AIC ; sans `direction`, `vt.step` cherche dans les deux sens. Un test honnête se trompe environ 5 fois sur 100. Sa p-valeur est dans `f_pvalue`. Enfin, `a += b` abrège `a = a + b`, et une comparaison vraie compte pour 1.

# %% tags=["slide"]
before = after = 0
for seed in range(100):
    study = vt.simulate(n=100, p=20, coef=[], seed=seed)
    chosen = vt.step("y ~ .", study, criterion="AIC").model
    before += vt.lm("y ~ .", study).f_pvalue < 0.05
    if chosen.terms:  # sans variable retenue, il n'y a rien à tester
        after += chosen.f_pvalue < 0.05
print("Tests significatifs, sur 100 études simulées")
print(f"Sans sélection : {before} ; après sélection : {after}")

# %% [markdown] tags=["fragment"]
# Après sélection, les p-valeurs des variables retenues sont **trop petites**.

# %% [markdown]
# Sans sélection, le test tient sa promesse. Après, 80 études sur 100 « découvrent » un lien qui n'existe pas. Pour la même raison, les intervalles de confiance sont trop étroits et le $R^2$ est flatteur. Nos tests de la section 2 sont touchés eux aussi, dans l'autre sens : IL1 et IL5 ont été écartés parce qu'ils apportaient peu, il n'est donc pas étonnant qu'un test le confirme.
#
# Sur `immuno`, il n'y avait que cinq candidats, et le test global du modèle complet, fait avant toute sélection, est très significatif : il y a bien quelque chose à trouver. Mais les p-valeurs du modèle final ne sont qu'indicatives. La leçon 11 étudie ce biais et ses remèdes.

# %% [markdown] tags=["slide"]
# ## 5. Rédiger la conclusion
#
# 1. Les **données** et la question.
# 2. La **méthode** : candidats, critère, recherche.
# 3. Le **modèle**, avec le sens et la taille des effets.
# 4. Sa **qualité** et les vérifications faites.
# 5. Les **limites**.

# %% [markdown]
# Les coefficients bruts ne se comparent pas, car les signaux n'ont pas du tout la même dispersion. Multiplions chacun par l'écart type de sa variable.

# %%
effects = bic_model.params[bic_model.terms] * immuno[bic_model.terms].std()
effects.round(2).to_frame("Variation d'IFNg par écart type (données reconstruites)")

# %% [markdown]
# > **Un exemple de conclusion.** Sur 100 expériences, nous avons cherché lesquels de cinq signaux sont associés à la sécrétion d'IFNg. Selon le BIC, la recherche exhaustive et les recherches pas à pas retiennent toutes IL12, IL4 et IL6. L'AIC y ajoute IL5, que nous écartons par parcimonie (test de Fisher, p-valeur de 0,147).
# >
# > Les trois associations sont positives. Les deux autres signaux étant fixés, un écart type de plus correspond en moyenne à 0,58 unité d'IFNg en plus pour IL12, 0,46 pour IL4 et 0,38 pour IL6. Le modèle explique 28,5 % de la variation d'IFNg, et le modèle complet ne fait pas significativement mieux (p-valeur de 0,29).
# >
# > Ces p-valeurs ne tiennent pas compte de la sélection. IL1, corrélé à IL6, peut jouer un rôle que ces données ne distinguent pas. Les lignes étant reconstruites, l'examen des résidus reste à faire sur les mesures d'origine. Enfin, une association n'est pas une cause : nous proposons de tester ces trois signaux au laboratoire.

# %% [markdown] tags=["slide"]
# ### La première partie en un tableau
#
# On sélectionne pour obtenir un modèle **interprétable** et **sans redondance**.
#
# | Choisir | Parmi |
# |:--|:--|
# | un critère | $R^2_{aj}$ à maximiser ; $C_p$, AIC, BIC à minimiser |
# | une recherche exacte | exhaustive : $2^p$ modèles, vite très long |
# | ou une recherche rapide | pas à pas : ascendante, descendante, dans les deux sens |

# %% [markdown] tags=["slide"]
# ## 6. Toute la méthode, sur des données réelles
#
# **À quoi tient le salaire d'un joueur de baseball ?**
#
# `hitters` : 322 joueurs, leur salaire de 1987 en milliers de dollars, et 19 variables candidates.
#
# Nous voulons un modèle court, à interpréter : notre critère sera le **BIC**.

# %% [markdown]
# Nul besoin de connaître ce sport. `AtBat` compte les passages à la batte de la saison 1986 ; `Hits`, `Walks`, `Runs` et `RBI` des réussites en attaque ; `PutOuts` des réussites en défense. Un `C` en tête désigne le total de la carrière, et `Years` l'ancienneté. `vt.data_card("hitters")` donne le détail.

# %% [markdown] tags=["slide"]
# ### Étape 1 · Regarder les données

# %% tags=["fragment"]
missing = hitters.isna().sum()
print("Valeurs manquantes :", missing[missing > 0].to_dict())
print("Facteurs :", list(hitters.select_dtypes(exclude="number")))
players = hitters.dropna()
print(len(players), "lignes complètes")

# %% [markdown]
# `isna` repère les valeurs manquantes, comme `is.na`, et `select_dtypes` trie les colonnes par type. Les trois facteurs ont deux modalités : chacun coûtera un coefficient. Le salaire manque pour 59 joueurs, et `dropna` garde les 263 autres. Ceux que l'on écarte ressemblent-ils à ceux que l'on garde ? `np.where` est le `ifelse` de R, et `groupby` fait un calcul par groupe.

# %%
status = np.where(hitters["Salary"].isna(), "salaire inconnu", "salaire connu")
hitters.groupby(status)[["AtBat", "Hits", "Years"]].median()

# %% [markdown]
# Non : ils ont beaucoup moins joué (249 passages à la batte en médiane, contre 413). Nos conclusions vaudront pour les joueurs dont le salaire est connu.
#
# Ici, seule la réponse a des trous, et tous les modèles perdent les mêmes lignes. C'est plus sournois quand ils sont dans une variable explicative : le modèle qui la contient est ajusté sur moins de lignes, sa $SCR$ a moins de termes, et son critère n'est plus comparable aux autres. **Tous les modèles comparés doivent utiliser les mêmes lignes.** `vt.step` et `vt.regsubsets` y veillent (leçon 5) ; avec statsmodels, c'est à vous de le faire.
#
# ### Exercice 7.5 · Les lignes communes
#
# Dans `ozone`, plusieurs colonnes ont des trous. Vous voulez comparer tous les sous-modèles de `ozone ~ humidity + temp_el_monte + wind`. Sur combien de lignes faut-il les ajuster, en en gardant le plus possible ?

# %%
ozone = vt.load_data("ozone")
# <solution>
common_rows = len(ozone[["ozone", "humidity", "temp_el_monte", "wind"]].dropna())
# </solution>
vt.exercise("7.5").check(common_rows)

# %% [markdown] tags=["solution"]
# On choisit d'abord les colonnes utiles, réponse comprise, **puis** on retire les lignes incomplètes. `temp_el_monte` fait perdre à elle seule plus du tiers des jours : on peut se demander si elle mérite d'être candidate.

# %% [markdown] tags=["slide"]
# ### Étape 2 · Chercher
#
# Avec 19 termes, il y a 524 288 modèles : la recherche exhaustive reste possible.

# %% tags=["fragment"]
subsets = vt.regsubsets("Salary ~ .", players, nbest=5)
criteria = {"bic": "BIC", "cp": "Cp", "adj_r2": "R² ajusté"}
for name, label in criteria.items():
    print(f"Le {label} retient {len(subsets.best(name))} variables")

# %% [markdown]
# Les critères ne sont plus d'accord du tout : 6, 10 ou 11 variables.
#
# ### Prédisez, puis essayez

# %% [markdown] tags=["slide"]
# 1. Le BIC préfère la taille 6. Son avance sur la taille 8 est-elle nette ? Cochez le zoom.
# 2. Passez de la taille 6 à la taille 7. Va-t-on simplement ajouter une variable ?
# 3. Avec le $R^2$ ajusté, perd-on beaucoup à prendre 8 variables au lieu de 11 ?

# %% tags=["slide", "output-only"]
vt.explore(subsets, criterion="bic")

# %% tags=["folded"]
# Le meilleur modèle de chaque taille, de 6 à 11.
headers = {"size": "Taille", "adj_r2": "R² ajusté", "cp": "Cp", "bic": "BIC"}
leaders = subsets.table.drop_duplicates("size").rename(columns=headers)
leaders.set_index("Taille").loc[6:11, ["R² ajusté", "Cp", "BIC"]].round(3)

# %% [markdown]
# Les tailles 6 et 8 sont presque à égalité (3817,785 et 3818,087) ; un écart de BIC inférieur à 2 ne départage pas vraiment deux modèles. De 6 à 7, deux variables sortent et trois entrent : les totaux de carrière, très corrélés, se remplacent les uns les autres. Et de 8 à 11 variables, le $R^2_{aj}$ ne passe que de 0,514 à 0,523. Il n'y a pas *un* bon modèle, mais un plateau de modèles comparables.
#
# ### Et pas à pas ?
#
# Lançons la recherche dans les deux sens, depuis chaque extrémité.

# %% tags=["slide"]
for start, label in {"null": "nul", "full": "complet"}.items():
    path = vt.step("Salary ~ .", players, criterion="BIC", start=start)
    print(f"Depuis le modèle {label} :", ", ".join(sorted(path.terms)))
    print(f"  BIC de step       : {path.value:.3f}")
    print(f"  BIC de regsubsets : {vt.bic(path.model):.3f}")

# %% [markdown] tags=["fragment"]
# **Un modèle, deux BIC** : `step` et `regsubsets` n'ont pas la même échelle. Ne comparez jamais un nombre de l'un à un nombre de l'autre.

# %% [markdown]
# `vt.step` omet la constante $C$ et ne compte pas $\sigma^2$, alors que `vt.regsubsets` et `vt.bic` suivent `BIC()` de R (leçon 5). Le décalage, $C + \ln n$, est le même pour tous les modèles.
#
# Depuis le modèle nul, la recherche atteint l'optimum (3817,785). Depuis le modèle complet, elle s'arrête sur un optimum local à huit variables, à peine moins bon. Quelles variables a-t-elle en trop, et pourquoi ne les retire-t-elle pas ? Voici les retraits possibles, sur l'échelle de `step`.

# %%
vt.drop1(path.model, criterion="BIC")

# %% [markdown]
# Pour rejoindre l'optimum, il faudrait retirer `CRuns` **et** `CWalks`. Mais retirer une seule des deux fait monter le BIC au-dessus de la ligne `<aucun>`, et la recherche s'arrête là.

# %% [markdown] tags=["slide"]
# ### Étape 3 · Vérifier

# %% tags=["fragment", "output-only"]
subsets.model("bic").plot()

# %% [markdown]
# Vous reconnaissez deux des défauts de la section 3 : un **entonnoir**, et une **queue** qui décolle à droite. Le joueur 217 mis à part, le modèle se trompe peu quand il prédit un petit salaire, et beaucoup quand il en prédit un gros. C'est naturel : une augmentation se négocie en pourcentage. Le logarithme transforme justement les pourcentages en écarts constants.

# %% [markdown] tags=["slide"]
# ### Étape 4 · Corriger, et recommencer
#
# Contre l'entonnoir, le logarithme. On **refait la sélection**.

# %% tags=["fragment"]
log_model = vt.regsubsets("log(Salary) ~ .", players).model("bic")
log_model

# %% [markdown]
# ### Les résidus, après le logarithme
#
# Il ne reste que trois variables, et l'ancienneté fait son entrée. Ne comparez pas le BIC ou le $R^2$ de ce modèle à ceux du précédent : ils portent sur deux réponses différentes. Ce sont les résidus qui jugent la transformation.

# %% tags=["slide", "output-only"]
log_model.plot()

# %% [markdown]
# L'entonnoir a disparu. Il reste une **courbure**, en haut à gauche, et deux joueurs très mal prédits, 217 et 295.
#
# ### D'où vient la courbure ?
#
# Pour le savoir, on trace les résidus en fonction de chaque variable. Voici l'ancienneté.

# %% tags=["slide", "folded"]
# Le dessin des résidus selon l'ancienneté.
figure, axes = vt.figure()
axes.plot(players["Years"], log_model.resid, ".", alpha=0.6)
axes.plot(log_model.resid.groupby(players["Years"]).median(), label="Médiane par ancienneté")
axes.axhline(0, color="grey", linestyle=":")
axes.set(xlabel="Ancienneté (années)", ylabel="Résidus")
axes.legend()
figure

# %% [markdown]
# Le modèle surestime les débutants et les vétérans : le salaire grimpe vite les premières années, puis plafonne.
#
# ### Avec le logarithme de l'ancienneté
#
# Remplaçons `Years` par son logarithme, et regardons cette fois les quatre meilleurs modèles : `nsmallest(4, "bic")` garde les quatre lignes de plus petit BIC.

# %% tags=["slide"]
scope = "log(Salary) ~ . - Years + log(Years)"
podium = vt.regsubsets(scope, players, nbest=3).table.nsmallest(4, "bic")
print(f"BIC précédent : {vt.bic(log_model):.1f}")
podium.index = [" + ".join(terms) for terms in podium["terms"]]
podium["bic"].round(1).to_frame("BIC")

# %% [markdown]
# La réponse est la même qu'à l'instant, donc les BIC se comparent : on gagne plus de 50 points. **Bien écrire une variable a rapporté bien plus que d'hésiter entre les premiers du classement**, qui se tiennent en un point.
#
# ### Le plus simple des quatre
#
# Comme pour `immuno`, prenons le plus simple, et comparons-le au modèle complet.

# %% tags=["slide"]
final = vt.lm("log(Salary) ~ Runs + PutOuts + log(Years)", players)
final

# %%
comparison = vt.anova(final, vt.lm(scope, players))
print(f"Contre le modèle complet : p-valeur de {comparison['p_value'].iloc[-1]:.3f}")
final.plot()

# %% [markdown]
# La courbure s'est nettement atténuée. Mais cette fois, le test est significatif (0,009) : prises ensemble, les 16 variables écartées apportent encore quelque chose. Ce n'est pas contradictoire, car le BIC est plus sévère qu'un test à 5 %. Nous voulions un modèle court : nous le gardons, et nous dirons ce qu'il laisse de côté.
#
# ### Sans les deux lignes suspectes
#
# Restent nos deux joueurs. `.loc` affiche des lignes d'après leur numéro.

# %%
players.loc[[217, 295], ["Salary", "Years", "AtBat", "Hits", "CAtBat", "PutOuts"]]

# %% [markdown]
# Plus de deux millions de dollars pour 41 passages à la batte dans toute une carrière ; 692 retraits en défense pour un joueur qui ne serait passé que 19 fois à la batte : ces lignes ressemblent à des erreurs de saisie. On ne supprime pas une ligne parce qu'elle gêne, mais on regarde si la conclusion en dépend.

# %% tags=["slide"]
vt.regsubsets(scope, players.drop([217, 295])).model("bic")

# %% [markdown]
# Deux lignes sur 263 suffisent à changer la liste : `Hits` et `Walks` remplacent `Runs`, et `PutOuts` disparaît. Le fond, lui, ne bouge pas : l'ancienneté, et une mesure de la réussite en attaque. C'est cela que l'on peut affirmer.
#
# ### Exercice 7.6 · Interpréter un coefficient
#
# Dans le modèle `final`, la réponse est le **logarithme** du salaire. À ancienneté et à `PutOuts` égaux, de quel pourcentage le salaire prédit est-il plus élevé pour un joueur qui a marqué 30 points (`Runs`) de plus ? Donnez le pourcentage lui-même : `12.5`, et non `0.125`.

# %%
# <solution>
increase = 100 * (np.exp(30 * final.params["Runs"]) - 1)
# </solution>
vt.exercise("7.6").check(increase)

# %% [markdown] tags=["solution"]
# Ajouter $30\,\hat\alpha$ au logarithme multiplie le salaire par $e^{30\hat\alpha}$. Lire directement $30\,\hat\alpha$ comme un pourcentage n'est une bonne approximation que pour de petites variations.

# %% [markdown] tags=["slide"]
# ### Étape 5 · Conclure
#
# Revenons au modèle `final`, et traduisons ses coefficients en effets que tout le monde peut comprendre. Doubler l'ancienneté ajoute $\hat\alpha \ln 2$ au logarithme, donc multiplie le salaire par $2^{\hat\alpha}$.

# %% tags=["fragment", "output-only"]
print(f"Ancienneté doublée : salaire × {2 ** final.params['log(Years)']:.2f}")
print(f"10 points marqués de plus : salaire × {np.exp(10 * final.params['Runs']):.2f}")
print(f"Un écart type résiduel : salaire × {np.exp(np.sqrt(final.scale)):.2f}")

# %% [markdown]
# > **Conclusion.** Nous avons étudié les 263 joueurs, sur 322, dont le salaire est connu ; les autres ont moins joué. L'examen des résidus nous a conduits à prendre le logarithme du salaire et de l'ancienneté. Après une recherche exhaustive parmi 19 variables, nous retenons le plus simple de plusieurs modèles de BIC presque égaux : ancienneté, points marqués et retraits en défense.
# >
# > Les autres variables étant fixées, une ancienneté double correspond à un salaire multiplié par 1,67, et dix points marqués de plus à un salaire multiplié par 1,13. Le modèle explique 59 % de la variation du logarithme du salaire. Il reste imprécis pour un joueur donné : un écart type résiduel représente un facteur 1,77. Le modèle complet s'ajuste significativement mieux (p-valeur de 0,009), au prix de 16 variables de plus.
# >
# > Le rôle de l'ancienneté et de la réussite en attaque se retrouve dans les meilleurs modèles examinés. Le choix exact des variables est fragile : il change sans deux lignes suspectes, à vérifier. Les p-valeurs et le $R^2$, calculés après sélection, sont optimistes, et ces associations ne prouvent aucune causalité.
#
# ### Exercice 7.7 · À vous de mener l'étude
#
# Sur `ozone`, cherchez le meilleur modèle au sens de l'**AIC** pour le **logarithme** de la colonne `ozone`. Écartez des candidates les trois colonnes de date (`month`, `day`, `weekday`) et `temp_el_monte`, trop incomplète, et ne perdez aucune ligne inutilement. Quelles variables retenez-vous ? Examinez ensuite les résidus, et rédigez votre conclusion en cinq phrases.

# %%
# <solution>
ozone_search = vt.regsubsets("log(ozone) ~ . - month - day - weekday - temp_el_monte", ozone)
selected = ozone_search.best("aic")
# </solution>
vt.exercise("7.7").check(selected)

# %% [markdown] tags=["solution"]
# Il reste 330 jours. Le BIC ne garderait que la température, l'humidité et l'altitude de l'inversion ; l'AIC ajoute le gradient de pression et la visibilité. Votre conclusion doit signaler une limite que les quatre graphiques ne montrent pas : des jours consécutifs ne sont sans doute pas indépendants.

# %% [markdown]
# ## 7. Pour vous entraîner
#
# ### Exercice 7.8 · Du tableau au test
#
# Dans une étude fictive, quatre modèles ont été ajustés sur les mêmes 60 lignes. `region` est un facteur à quatre modalités ; les autres variables sont numériques.
#
# | Modèle | SCR |
# |:--|--:|
# | `y ~ x1 + x2` | 300 |
# | `y ~ x3 + x1` | 280 |
# | `y ~ x1 + region + x4 + x3` | 220 |
# | `log(y) ~ x1 + x2 + x3` | 9 |
#
# Un seul test de Fisher est possible entre deux de ces modèles. Calculez sa statistique $T_n$. Attention : dans la formule de la section 2, $q_0$ et $q_1$ comptent en réalité des **coefficients**, constante exclue.

# %%
# <solution>
statistic = ((280 - 220) / (6 - 2)) / (220 / (60 - 6 - 1))
# </solution>
vt.exercise("7.8").check(statistic)

# %% [markdown] tags=["solution"]
# Seul le deuxième modèle est emboîté dans un autre, le troisième : celui-ci n'a pas `x2`, ce qui exclut le premier, et le dernier change de réponse. On teste quatre coefficients, un pour `x4` et trois pour `region`, et il reste 53 degrés de liberté.

# %% [markdown]
# ### Exercice 7.9 · Chiffrer un diagnostic
#
# Coupez les joueurs de `hitters` en deux groupes : ceux dont la valeur ajustée dépasse la médiane des valeurs ajustées, et les autres. Divisez l'écart type des résidus du premier groupe par celui du second. Si la variance est constante, ce rapport est proche de 1.
#
# Donnez une liste de deux rapports : celui du modèle de l'exercice 7.4, `CHits ~ CAtBat`, puis celui de `log(CHits) ~ log(CAtBat)`. Le logarithme règle-t-il le problème ?

# %%
# <solution>
ratios = []
for formula in ["CHits ~ CAtBat", "log(CHits) ~ log(CAtBat)"]:
    fit = vt.lm(formula, hitters)
    high = fit.fittedvalues > fit.fittedvalues.median()
    ratios.append(fit.resid[high].std() / fit.resid[~high].std())  # ~ signifie « non »
print(np.round(ratios, 2))
# </solution>
vt.exercise("7.9").check(ratios)

# %% [markdown] tags=["solution"]
# Les résidus sont 4,21 fois plus dispersés à droite qu'à gauche. Après le logarithme, le rapport tombe à 0,68 : le défaut est bien moindre, mais l'entonnoir s'est **retourné**, car un coup sûr de plus ou de moins pèse lourd, en pourcentage, dans une carrière très courte. Une transformation se vérifie toujours sur les résidus. Pour une réponse qui est un comptage, la leçon 9 proposera un autre modèle.

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - Entre des modèles presque à égalité, préférez **le plus simple**.
# - Le test de Fisher exige des modèles **emboîtés**.
# - Toute comparaison exige **les mêmes lignes et la même réponse**.
# - Regardez les **résidus** ; après une transformation, refaites la sélection.
# - Après sélection, les p-valeurs sont **trop optimistes** : dites-le.

# %% [markdown]
# ## L'équivalent en R
#
# ```r
# immuno <- read.csv("datasets/immuno.csv")  # données reconstruites
# hitters <- read.csv("datasets/hitters.csv", stringsAsFactors = TRUE)
#
# complet <- lm(IFNg ~ ., data = immuno)
# modele_aic <- lm(IFNg ~ IL12 + IL4 + IL6 + IL5, data = immuno)
# modele_bic <- lm(IFNg ~ IL12 + IL4 + IL6, data = immuno)
# summary(modele_aic)
# summary(modele_bic)
# anova(modele_bic, modele_aic)
# anova(complet, modele_bic)
# par(mfrow = c(2, 2))
# plot(modele_bic)
#
# library(leaps)
# joueurs <- na.omit(hitters)
# resume <- summary(regsubsets(Salary ~ ., data = joueurs, nvmax = 19))
# c(which.min(resume$bic), which.min(resume$cp), which.max(resume$adjr2))
# final <- lm(log(Salary) ~ Runs + PutOuts + log(Years), data = joueurs)
# summary(final)
# ```
#
# Sans `nvmax = 19`, `regsubsets` s'arrêterait à huit variables. Son `resume$bic` est encore décalé d'une autre constante : seul le classement se compare. R numérote les lignes à partir de 1 : nos joueurs 217 et 295 y sont les 218 et 296. Enfin, son `anova` ne vérifie pas que les modèles sont emboîtés.
#
# ## Quiz

# %%
vt.quiz("7")
