"""The app's list of pages. Start it with `gotlm app` or `streamlit run app.py`."""

import streamlit as st

from pages.shared.frame import navigate

navigate(
    [
        st.Page("pages/predict.py", title="Predict", icon=":material/my_location:", default=True),
        st.Page("pages/evidence.py", title="Evidence", icon=":material/account_tree:"),
        st.Page("pages/threshold.py", title="Threshold", icon=":material/tune:"),
        st.Page("pages/model.py", title="Model", icon=":material/monitoring:"),
        st.Page("pages/train.py", title="Train", icon=":material/model_training:"),
    ]
)
