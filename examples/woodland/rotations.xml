<rotations>
  <rotation species="willow" years="3"/>
  <rotation species="hazel" years="8"/>
  <rotation species="chestnut" years="15"/>
  <rotation species="hornbeam" years="20"/>
  <rotation species="oak" years="25"/>
</rotations>
