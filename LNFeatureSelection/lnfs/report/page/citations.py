"""The works that a report can cite."""

_WORKS = {
    "paper": "Bardosi ZR, Dejaco D, Santer M, et al. Benchmarking eliminative radiomic feature selection for head and "
    "neck lymph node classification. Cancers 2022;14(3):477. doi:10.3390/cancers14030477",
    "pyradiomics": "van Griethuysen JJM, Fedorov A, Parmar C, et al. Computational radiomics system to decode the "
    "radiographic phenotype. Cancer Res 2017;77(21):e104–e107. doi:10.1158/0008-5472.CAN-17-0339",
    "rfe": "Guyon I, Weston J, Barnhill S, Vapnik V. Gene selection for cancer classification using support vector "
    "machines. Mach Learn 2002;46:389–422. doi:10.1023/A:1012487302797",
    "sda": "Clemmensen L, Hastie T, Witten D, Ersbøll B. Sparse discriminant analysis. Technometrics "
    "2011;53(4):406–413. doi:10.1198/TECH.2011.08118",
    "mrmr": "Ding C, Peng H. Minimum redundancy feature selection from microarray gene expression data. J Bioinform "
    "Comput Biol 2005;3(2):185–205. doi:10.1142/S0219720005001004",
    "lasso": "Tibshirani R. Regression shrinkage and selection via the lasso. J R Stat Soc Series B "
    "1996;58(1):267–288. doi:10.1111/j.2517-6161.1996.tb02080.x",
    "best": "Tsamardinos I, Greasidou E, Borboudakis G. Bootstrapping the out-of-sample predictions for efficient and "
    "accurate cross-validation. Mach Learn 2018;107(12):1895–1922. doi:10.1007/s10994-018-5714-4",
    "stability": "Nogueira S, Sechidis K, Brown G. On the stability of feature selection algorithms. J Mach Learn Res "
    "2018;18(174):1–54.",
    "CLEAR": "Kocak B, Baessler B, Bakas S, et al. CheckList for EvaluAtion of Radiomics research (CLEAR): a "
    "step-by-step reporting guideline for authors and reviewers endorsed by ESR and EuSoMII. Insights Imaging "
    "2023;14:75. doi:10.1186/s13244-023-01415-8",
    "METRICS": "Kocak B, Akinci D’Antonoli T, Mercaldo N, et al. METhodological RadiomICs Score (METRICS): a quality "
    "scoring tool for radiomics research endorsed by EuSoMII. Insights Imaging 2024;15:8. "
    "doi:10.1186/s13244-023-01572-w",
}


class Citations:
    """Numbers works in the order in which they are first cited."""

    def __init__(self) -> None:
        self.works: list[str] = []

    def __call__(self, key: str) -> str:
        """The mark of a work in the text, such as ``[2]``."""
        if _WORKS[key] not in self.works:
            self.works.append(_WORKS[key])
        return f"[{self.works.index(_WORKS[key]) + 1}]"
