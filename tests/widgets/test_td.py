import pytest

from rlcourse import widgets


@pytest.mark.parametrize(
    ("accuracy", "td"), [(0, "bias −0.167,  standard deviation 0.00"), (1, "bias 0,  standard deviation 0.17")]
)
def test_the_td_target_from_d_is_unbiased_only_when_v_is_exact(accuracy, td):
    frame = widgets.target_histograms()
    frame.controls["accuracy"].value = accuracy
    assert td in frame.picture.description.partition("TD target")[2]
