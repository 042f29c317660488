"""The app's list of pages. Start it with `gotlm app` or `streamlit run app.py`."""

import streamlit as st

from pages.shared.frame import navigate

navigate(
    [
        st.Page("pages/predict.py", title="Predict", icon=":material/my_location:", default=True),
        st.Page("pages/evidence.py", title="Evidence", icon=":material/account_tree:"),
        st.Page("pages/threshold.py", title="Threshold", icon=":material/tune:"),
        st.Page("pages/hit_list.py", title="Hit list", icon=":material/format_list_bulleted:"),
        st.Page("pages/proteome.py", title="Proteome", icon=":material/dataset:"),
        st.Page("pages/variants.py", title="Variants", icon=":material/difference:"),
        st.Page("pages/model.py", title="Model", icon=":material/monitoring:"),
        st.Page("pages/train.py", title="Train", icon=":material/model_training:"),
        st.Page("pages/reference.py", title="Reference", icon=":material/database:"),
    ]
)
